"""Whether a post asserts a sentence, or only asks about it, debunks it, reports it or supposes it.

The cues are generous on purpose: a missed assertion costs a verdict, a missed debunk accuses its author.
"""

import re
from enum import StrEnum

from ..schemas import Claim
from ..text.normalise import normalise
from ..text.words import terms


class Stance(StrEnum):
    ASSERTS = "asserts"
    ASKS = "asks a question"
    DEBUNKS = "has words of denial or doubt"
    REPORTS = "reports what someone says or believes"
    SUPPOSES = "makes a supposition"


def _cues(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_QUESTION = _cues(r"""
    \?\W*$
    | ^\W*(?:is|are|was|were|does|did|can|could|has|have|would|should|do(?!\ not))(?:n't)?\s
    | \b(?:(?:wonder(?:ing)?|to\ know|ask(?:ing)?|curious)\ if|whether)\b
""")
_QUESTION_AROUND = _cues(r"""
    \bis\ (?:it|this|that)\ (?:really\ |even\ |actually\ )?(?:true|real|legit|right|correct|so)\b
    | \b(?:anyone|anybody|someone|can\ you)\ (?:know|confirm|verify)\b
    | \b(?:true\ or\ (?:false|not)|not\ sure)\b
    | (?:^|[.!]\s+)(?:really|true|source|seriously|right|any\ (?:source|proof|evidence|truth)[\w\s]*)\s*\?
    | \b(?:true|for\ real|legit|accurate|check(?:ed)?|verif\w+|confirm\w*|sources?|proof|citation|fact\ or
        |(?:hold|stand|add)\ up|(?:this|that|it)\ (?:come\ )?from|where\ did\ you|says\ who|since\ when)\b
      [^.!?]{0,40}\?
    | \b(?:just|only)\ (?:asking|wondering)\b
""")
_RHETORICAL = _cues(r"^\W*did\ (?:you|u)\ know\b")
_DEBUNK = _cues(r"""
    \b(?:false(?:ly|hood)?|fake[ds]?|hoax(?:es)?|myths?|debunk\w*|untrue|baseless|unfounded|bogus|fabricat\w+
       |(?:mis|dis)information|misleading|misconception|fact[\s-]?check\w*|satir\w+|parody|sarcas\w+
       |conspiracy|nonsense|rubbish|bullshit|bs|hogwash|disprove[dn]|discredited|refuted?|retracted
       |den(?:y|ies|ied)|doubt(?:ful)?|incorrect(?:ly)?|wrong(?:ly)?|made[\s-]up|photoshopped|doctored
       |unproven|unconfirmed|unsubstantiated|yeah,?\ right|said\ no\ one
       |urban\ legend|old\ wives'?\ tale|stop\ (?:saying|telling|posting|spreading|sharing|repeating|claiming)
       |(?:no|zero|not\ any|without)\ (?:\w+\ )?(?:evidence|proof|truth|link|basis)
       |(?:is|'s|was|are|what)\ (?:a\ |all\ )?(?:\w+\ )?lies?|the\ lie
    )\b
    | (?:\bnot|n't|\bnever)\ (?:\w+\ )?(?:true|real|correct|accurate|the\ case|happen\w*|believe|fall\ for)\b
    | (?:^|[.!?"]\s+)(?:no|nope|not\ so|not\ really|lies)\s*(?:[,.!:]|$)
    | (?:^|[.!?"]\s+)(?:no,?\ |except\ |actually,?\ |but\ |spoiler:?\ )?(?:it|they|he|she|we|that)\s
      (?:really\ )?(?:is|are|was|were|does|do|did|has|have|ca|wo)\ ?(?:n't|not)\s*(?:[,.!]|$)
    | (?:^|\s)/s\b
""")
# Words that dismiss a claim when they stand beside it, but may as well be a part of one.
_DISMISSAL = _cues(r"""
    \b(?:garbage|baloney|malarkey|bollocks|crap|drivel|codswallop|poppycock|fiction\w*|fantasy|invent(?:ed|ion)
       |prank\w*|spoof|scam|troll\w*|clickbait|propaganda|smear|lying|inaccura\w+|erroneous\w*|mistaken|errors?
       |exaggerat\w+|misquot\w+|out\ of\ context|correct(?:ed|ion)|otherwise|contrary|opposite|disagrees?
       |disput(?:e[sd]?)|snopes|politifact|ignore\ (?:it|this|that)|alive\ and\ well|pigs\ (?:can\ )?fly
       |in\ your\ dreams|(?:not\ a|no|fat)\ chance|gullible|fell\ for|falling\ for|jk|psych|in\ reality
       |nice\ try|rumou?rs?|the\ onion|my\ (?:ass|arse|foot)|as\ if
    )\b
    | (?:\bnot|n't|\bnever|\bnone\ of|\bnothing)\ (?:\w+\ ){0,3}
      (?:so\W*$|true|accurate|correct|occur\w*|happen\w*|exists?|share|spread|fooled|supports?|backs?
        |even\ close|how\ (?:it|that|this)\ works|(?:hold|add|stand)\ up|check\ out|a\ thing
        |(?:buy(?:ing)?|said|did)\ (?:it|that|this))\b
    | \bnot\W*$
""")
_AMAZEMENT = _cues(r"\b(?:can't|cannot|won't|wouldn't)\ believe\b|\bno\ doubt\b")
_LAUGHTER = _cues(r"\b(?:kidding|joking|lol|lmf?ao|haha\w*)\b")
_MOCKERY = re.compile("[🙄🤡🤦❌🚫😂🤣]")
_REPORT = _cues(r"""
    \b(?:claim(?:s|ed|ing)?|alleg\w+|rumou?r(?:s|ed)?|supposedly|purported\w*|insist\w*
       |(?:for|by|keeps?)\ (?:posting|tweeting|writing|suggesting|pretending)
       |theory|idea\ that|notion|belief|(?<!\bi\ )(?<!\bwe\ )(?:believ(?:es?|ed|ing)|think(?:s|ing)?|thought)
       |(?:i|we)\ (?:heard|read|was\ told|were\ told|used\ to)
    )\b
""")
_OWN_VIEW = _cues(r"\b(?:claim(?:s|ed)|thinks|believes|insist(?:s|ed))\b")
_SAYING = _cues(r"""
    \b(?:says?|said|saying|tweet(?:s|ed)|writes|told|tells?|argue[sd]|asked
       |(?:wrote|post(?:s|ed|ing)|shar(?:es|ed|ing)|stat(?:es|ed|ing)|suggest\w*|story|stories|headline)\ that
    )\b
""")
_COMMENTED_QUOTATION = re.compile(r'"(?:[^"\s]+\s){4,}[^"]*"\s*\w')
_SPEECH = _cues(r"""
    \b(?:says?|said|saying|stat(?:es|ed)|tweet(?:s|ed)|writes|wrote|told|tells|argue[sd]|asked|claim(?:s|ed)|called
       |declared|announced|warn(?:s|ed)|admit(?:s|ted)|suggest(?:s|ed)|propose[sd]|described|responded|advised
       |urged|demanded|posted|confirmed|advocated|expressed
    )\b
""")
_SOURCE_SAYS = _cues(r"""
    \b(?:stud(?:y|ies)|research(?:ers)?|reports?|data|figures|scientists|doctors|experts|science|evidence)
    \ (?:\w+\ )?(?:says?|said|tells?)\b
""")
_CLAUSE_OPENING = _cues(r"(?<=\w\ )(?:that|if|whether|tell(?:s|ing)?\ (?:you|me|us|people))(?=\ )")
_AFFIRMING = _cues(r"""
    \b(?:show(?:s|ed|n)?|confirm\w*|prov(?:e[sdn]?)|proof|reveal\w*|finds?|found|learn\w*|know\w*|knew|discover\w*
       |remember|remind\w*|forget|fact|true|admit\w*|expos\w+|reali[sz]\w+|noting|note|news|official|clear
       |disturbing|crazy|insane|sad|amazing|shocking|outrageous|disgusting|scary|glad|shame
    )\b
""")
_NEGATING = _cues(r"(?:n't|\b(?:not|no|never|nothing|nobody))\b(?!\ forget)")
_SUPPOSITION = _cues(r"""
    ^\W*(?:even\ |what\ |and\ |but\ |so\ )?(?:if|suppose|imagine|unless|maybe|perhaps)\b
    | \b(?:as\ if|might|would\ have|(?:i|we)\ (?:wish|hope))\b
""")


def stance_of(claim: Claim, other: str = "") -> Stance:
    """A cue that `other`, the evidence, also has is a part of the claim, as in "the landing was faked"."""
    sentence, context = (_AMAZEMENT.sub("", normalise(text)) for text in (claim.text, _context(claim)))
    if (_QUESTION.search(sentence) and not _RHETORICAL.match(sentence)) or _QUESTION_AROUND.search(context):
        return Stance.ASKS
    if denies(claim, other) or _MOCKERY.search(_context(claim)) or _LAUGHTER.search(context):
        return Stance.DEBUNKS
    if _reports(sentence, normalise(other)):
        return Stance.REPORTS
    if _SUPPOSITION.search(sentence) and not _SUPPOSITION.search(other):
        return Stance.SUPPOSES
    return Stance.ASSERTS


def denies(claim: Claim, other: str) -> bool:
    """Whether the post has words of denial, and not only laughter."""
    context = _AMAZEMENT.sub("", normalise(_context(claim)))
    remarks = normalise(_context(claim).replace(claim.text, " "))
    other = normalise(other)
    searches = ((_DEBUNK, context), (_DISMISSAL, _AMAZEMENT.sub("", remarks)))
    return any(_stems(cues, text) - _stems(cues, other) for cues, text in searches)


def is_framed(sentence: str, other: str) -> bool:
    """Whether the words of `other` only come in a clause, as in "Only a fool would accept that …"."""
    shared = set(terms(sentence)) & set(terms(other))
    for opening in _CLAUSE_OPENING.finditer(sentence):
        frame = sentence[: opening.end()]
        holds_the_claim = len(shared.intersection(terms(sentence[opening.end() :]))) >= 0.8 * len(shared)
        is_part_of_it = shared.intersection(terms(frame)) and (
            _CLAUSE_OPENING.search(other) or _SPEECH.search(other)
        )
        if holds_the_claim and not is_part_of_it:
            return not _AFFIRMING.search(frame) or bool(_NEGATING.search(frame))
    return False


def _context(claim: Claim) -> str:
    return claim.context or " ".join(filter(None, (claim.previous, claim.text)))


def _reports(sentence: str, other: str) -> bool:
    """Not if the saying is the claim: `other` too is about what that speaker said."""
    sentence = _SOURCE_SAYS.sub("", sentence)
    speech = _SPEECH.search(other)
    speakers = set(terms(other[: speech.start()])) if speech else set()
    if _stems(
        _REPORT, _OWN_VIEW.sub(lambda verb: "" if _follows(verb, speakers) else verb[0], sentence)
    ) - _stems(_REPORT, other):
        return True
    if (saying := _SAYING.search(sentence)) and not speakers.intersection(terms(sentence[: saying.start()])):
        ending = set(terms(sentence[saying.end() :]))  # as in "…, says the senator"
        return not (ending and ending <= speakers)
    return bool(_COMMENTED_QUOTATION.search(sentence) and not speakers.intersection(terms(sentence)))


def _follows(verb: re.Match[str], speakers: set[str]) -> bool:
    return not speakers.isdisjoint(terms(verb.string[: verb.start()])[-3:])


def _stems(cues: re.Pattern[str], text: str) -> set[str]:
    return {cue[0].lower().strip(' .!?"')[:4] for cue in cues.finditer(text)}
