//! Words that carry no subject. A few adverts are too few to learn them from.

use crate::word_list::WordList;

/// Left out on purpose, as they also name skills: ai, car, dos, os, sem, son and the like.
pub(crate) static STOP_WORDS: WordList = WordList::new(
    "about above across after all also am among an and any are around as at be because been before
    being between both but by can could did do does during each either etc every for from go had has
    have having he her here him his how if in into is it its just ll may me more most much must my
    no nor not of on one only onto or other others our out over own per re shall she should so some
    such than that the their them then there these they this those through throughout to too
    towards under up upon us ve very via was we well were what when where whether which while who
    whom whose why will with within without would you your yours yourself

    aber als auch auf aus bei beim bin bis bist bzw das dass dein deine deinem deinen deiner dem den
    der des dich die diese diesem diesen dieser dir du durch ein eine einem einen einer eines er es
    für gegen habe haben hast hat ich ihnen ihr ihre ihrem ihren ihrer im ist kann kannst können
    mein meine mich mir mit nach nicht noch nur oder ohne sehr seit sich sie sind sowie sowohl über
    um und uns unser unsere unserem unseren unserer unter vom von vor werden wie wir wird wurde zu
    zum zur zwischen

    afin ainsi au aussi aux avec avez avons ce ces cet cette chez comme dans de depuis dont elle en
    entre est et été êtes être il ils je la le les leur leurs mais mes mon ne nos notre nous ont ou
    par pas plus pour qu que qui sa se ses sommes sont suis sur très tous tout toute toutes tu un
    une vos votre vous

    al como con del desde el ella esta este estos fue ha hasta las lo los más mi muy nuestra
    nuestras nuestro nuestros para pero por sin sobre somos su sus también tus una uno unos

    ao aos até com da em essa esse eu foi já meu minha muito na nas não nossa nossas nosso nossos
    num numa pela pelas pelo pelos são ser seu seus sua suas também tem ter uma você

    agli alla alle anche che chi ci dal dalla degli dei della delle dello di ed gli nei nel nella
    nelle non nostra nostro più siamo sono sul sulla tra

    aan ben bent bij dat deze dit een heb hebt heeft het ik jij jouw met naar niet om ons onze ook
    op te tot uit van voor wij zijn

    att av eller ett och og på som til till vi är dla jest lub na nie od oraz po przez się ze za
    bir için ile ve veya

    без бы был была были вам вас ваш во все вы да для до его её если есть же за из или их как ко
    ли мы на над нам нас наш наша нашей наши не но об от по под при со та так также то что это

    أن أنت أو إلى التي الذي أنا بين تم ذلك على عن في قد كان كل كما لا لدى لدينا ما مع من نحن هذا
    هذه هو هي",
);
