// An OAuth authorization server for oauth.py. Its sign-in form takes any name and any password.
import Provider from "oidc-provider";

const { ISSUER, SIGNING_KEY } = process.env;
if (!ISSUER || !SIGNING_KEY) throw new Error("Set ISSUER, and SIGNING_KEY to a private JWK.");

const SCOPE = "postulo";

/** @type {import("oidc-provider").Configuration} */
const configuration = {
  jwks: { keys: [JSON.parse(SIGNING_KEY)] },
  scopes: ["openid", "offline_access", SCOPE],
  pkce: { required: () => true },
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, audience) => ({
        audience,
        scope: SCOPE,
        accessTokenFormat: "jwt",
      }),
    },
  },
};

const { hostname, port } = new URL(ISSUER);
new Provider(ISSUER, configuration).listen(Number(port), hostname, () => {
  process.stdout.write("listening\n");
});
