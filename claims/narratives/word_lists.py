"""The closed classes of words that grouping relies on."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What people put around a claim: who told them, how they feel about it, and what to do with it.
CHATTER = _words("""
    absolutely according actually admit admits admitted again agree alert amazing announced anybody anymore
    anyone anyway apparently article attention awake aware believe blows bombshell breaking bro brother btw
    buried care cares case censor censored check clear clearly coincidence confirm confirmed confirms cousin
    cover covering crazy dad damn day days dear definitely delete deleted developing digging disgrace
    disgraceful disgusting doctor doctors doubt dude everybody everyone exclusive experts exposed eyes fact
    facts family fascinating finally find folks forget found frankly friend friendly friends fun fyi god gone
    grandma guess guys headline hear heard hello hey hid hidden hide hiding hint hoax holy honest honestly hot
    huge icymi idea imagine important incredible insane insists interesting joke knew know knows learn learned
    learnt lie listen literally lmao lol look mad madness mainstream media mention mind missed mom msm mum
    needs neighbor neighbour new news nobody note notice noticed nuts obviously official officially oh ok okay
    omg once online open outrageous pass pay people please point post problem proof proven proves psa quick
    read ready real realise realize really record remember reminder repeat report reported reportedly reports
    repost research researchers retweet revealed right rt sad sadly said saw say saying says scary science
    scientists secret see seen sense seriously share shared sheeple shock shocked shocking show shows silent
    simple sink sister smh someone sorry source sources speechless spoiler spread still story studies study
    sure swears take takes talk talking talks tell telling tells terrifying thing things think thoughts thread
    til time tip today told trivia true truth turns ugh unacceptable unbelievable uncle understand unreal
    update urgent via viral wait wake want wants warning watch way well whoa wild woke wonder word world worth
    wow wtf yall yeah yep yes yet yikes yup
""")
# The chatter that can stand against a claim with no comma between them.
INTERJECTIONS = _words("""
    actually also and apparently breaking bro btw but damn dude folks fyi guys hey hmm honestly icymi lmao lol
    obviously oh ok okay omg psa reportedly rt seriously smh so til tho ugh well whoa wow wtf yeah yep yes
    yikes yup
""")
FUNCTION_WORDS = _words("""
    a about all am an and any are as at be been before being but by can cannot could did do does else even
    ever for from get gets go going gonna got had has have he her here him his how i if in is it its just let
    like me more must my need never no not now of on one or our out own she should so some than that the their
    them there these they this to too u up ur us very was we were what when who why will with would you your
    yourself
""")
PERSONAL = _words("i me my you your u")
# Their loss changes no claim.
FILLERS = _words("a an the that actually really literally just totally definitely officially indeed")
# A phrase that starts with one of these limits the claim: "in mice", "if you smoke".
QUALIFIERS = _words("""
    after among at because by during except for from if in on only since unless until when while with without
""")
# A sentence that ends in one of these is unfinished, so the hashtag after it is its last word.
WANTS_OBJECT = _words("""
    a about against an and are arrested as at attacked ban banned bans beat beats bought by called cause
    caused causes causing contain contains created cure cured cures defeated endorsed endorses for from funded
    give gives had has have help helps in into invaded invented is kill killed kills left made make makes met
    of on or own owns prevent prevents spread spreads stop stops supports than the to treat treats under was
    were with won
""")
# A handle before one of these is the sentence's subject, not the account that is being answered.
VERBS = _words("""
    are bans bought can cut did does gave got had has have is lost made owns paid plans said says sold spent
    stole took voted wants was were will won would
""")
# One letter makes another word of these, and another claim.
EXACT_WORDS = _words("""
    no not nor none never ever now he she his her him they one two three four five six seven eight nine ten
    eighty eighth tenth million billion trillion
""")
TITLES = _words("president vice senator sen rep governor gov mr mrs ms dr minister prime sir mayor former")
PARTS_OF_PLACES = _words("north south east west northern southern eastern western central new")

NEGATION = re.compile(r"\b(?:not|no(?!\.? ?\d)|never|none|nobody|nothing|neither|cannot|without)\b", re.I)
OWN_VOICE = re.compile(r"\b(?:I|my|we|our|here|this (?:state|city|country|county|town|government))\b", re.I)
