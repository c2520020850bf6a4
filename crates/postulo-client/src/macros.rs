//! The shapes of an id and of an open enum, which generated code fills in.

macro_rules! id {
    ($name:ident) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub i64);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        json_schema!($name, { "type": "integer", "minimum": 1 });
    };
}

macro_rules! open_enum {
    ($name:ident { $($variant:ident = $wire:literal,)+ }) => {
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $wire, "`")] $variant,)+
            /// A value that this release does not know. It can be read but not sent.
            Other($crate::Untrusted),
        }

        impl $crate::OpenEnum for $name {
            const KNOWN: &[&str] = &[$($wire),+];

            fn known(&self) -> Result<&'static str, &$crate::Untrusted> {
                match self {
                    $(Self::$variant => Ok($wire),)+
                    Self::Other(value) => Err(value),
                }
            }

            fn from_wire(value: &str) -> Self {
                match value {
                    $($wire => Self::$variant,)+
                    _ => Self::Other(value.into()),
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::values::serialize_known(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::untrusted::read_text(deserializer, <Self as $crate::OpenEnum>::from_wire)
            }
        }

        json_schema!($name, { "type": "string", "enum": [$($wire),+] });
    };
}

macro_rules! json_schema {
    ($name:ident, $schema:tt) => {
        #[cfg(feature = "schemars")]
        impl schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
