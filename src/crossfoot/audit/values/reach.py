"""Scope, from cues farther off: how far "last year", "budget", "excluding" and "will" reach in a clause."""

from crossfoot.audit.values import reasons
from crossfoot.audit.values.strands import Spot, is_oblique
from crossfoot.audit.values.tokens import BREAKS, Token, at, holds, seek, skip
from crossfoot.audit.values.truth import kinds_in

# What may stand between a cue and its figure when the one names the other: "a prior-year revenue figure of $40".
ATTACHED = ("metric", "measure", "article", "calendar", "filler", "hedge", "time", "target", "earlier")

_ROLES = {
    "earlier": reasons.EARLIER,
    "opening": reasons.EARLIER,
    "target": reasons.TARGET,
    "modal": reasons.TARGET,
    "basis": reasons.BASIS,
}
_TAIL_WORDS_MAX = 7
_COPULAS = ("is", "was", "were", "are", "had", "has")


def role_of(token: Token) -> str | None:
    return None if token.tags.isdisjoint(_ROLES) else next(_ROLES[tag] for tag in _ROLES if tag in token.tags)


def role_from_tail(spot: Spot) -> str | None:
    """As in "$50 last year", "the $50 budget", "$50 is the target" and "the $50 that we had forecast"."""
    tail = spot.tail[:_TAIL_WORDS_MAX]
    for index, token in enumerate(tail):
        between = tail[:index]
        if token.word == "before" and (at(tail, index - 1).has("calendar") or index == len(spot.tail) - 1):
            return reasons.EARLIER
        if token.has("now", "oblique", "move", "part") or token.word in ("from", "to"):
            return None
        if token.has("earlier"):
            is_this_period = at(tail, index - 1).word == "on" or at(tail, index + 1).has("now")
            return None if is_this_period else reasons.EARLIER
        if token.has("target", "opening", "basis") and _names_the_figure(token, between):
            return role_of(token)
        has_speaker = holds(between, "speaker", "subject", "pronoun")
        if token.has("verb") and token.word not in _COPULAS and between and not has_speaker:
            return None
    return None


def _names_the_figure(cue: Token, between: list[Token]) -> bool:
    if cue.has("target") and any(token.word in ("on", "at", "with") for token in between):
        return False
    return cue.word.startswith("next") or not holds(between[1:], "metric", "subject", "unknown")


def role_from_lead(spot: Spot) -> str | None:
    """Walk back through the clause for a cue that reaches this figure. "Now" or "actual" ends the search."""
    tokens = spot.tokens
    if not holds(tokens[spot.clause_start : spot.first], *_ROLES, "temporal", "conjunction"):
        return None
    has_arrived = at(tokens, spot.governor).word in ("to", "→")
    # While no verb has been passed, the figure's words lean on those before them: "and $40 for Elm".
    leaning, verb_seen = True, False
    for index in range(spot.first - 1, spot.clause_start - 1, -1):
        token = tokens[index]
        if token.has("now") and not is_oblique(tokens, index) and not at(tokens, index + 1).has("target"):
            return None
        if token.word == "whose":
            return None
        if token.has("temporal") and (found := _temporal(spot, index)):
            return found
        if token.has("pause") and index < spot.opening:
            leaning = leaning and not verb_seen and (token.has("joiner", "aside") or token.word == ":")
        found = role_of(token)
        if found and not (found == reasons.EARLIER and has_arrived) and _reaches(spot, index, leaning):
            return found
        verb_seen = verb_seen or (token.has("verb", "move") and not token.word.endswith("ing"))
    moves_on = holds(tokens[: spot.opening], "figure") and holds(tokens[spot.opening : spot.first], "verb", "move")
    return reasons.EARLIER if at(tokens, spot.clause_start).word == "before" and not moves_on else None


def _temporal(spot: Spot, index: int) -> str | None:
    """As in "last year, when it was $40" and "once the balance reaches $50"."""
    tokens = spot.tokens
    if at(tokens, skip(tokens, index - 1, -1, "joiner", "calendar")).has("earlier", "time"):
        return reasons.EARLIER
    clause = tokens[index + 1 : spot.first]
    is_past = any(
        t.word.split()[0].endswith("ed") or t.word in ("was", "were", "had", "came") for t in clause if t.word
    )
    return None if is_past or holds(clause, "pause") else reasons.TARGET


def _reaches(spot: Spot, index: int, leaning: bool) -> bool:
    tokens, cue = spot.tokens, spot.tokens[index]
    between = tokens[index + 1 : spot.first]
    attached = all(token.has(*ATTACHED) or token.word in ("of", ":", "(") for token in between)
    own = index >= spot.opening and not holds(between, "figure")
    governor = at(tokens, skip(tokens, index - 1, -1, "article"))
    if _is_idle(tokens, index, attached):
        return False
    if is_oblique(tokens, index) or (governor.word in ("from", "on", "to") and not cue.has("modal")):
        return attached or (own and governor.has("versus"))
    if attached or (own and not _trails_a_figure(tokens, index)):
        return True
    return _spreads(spot, index, leaning or index >= spot.opening)


def _is_idle(tokens: list[Token], index: int, attached: bool) -> bool:
    """Whether a cue is about something else: "at the default threshold", "needs only 9 ms", "the old ovens"."""
    cue, after = tokens[index], at(tokens, index + 1)
    if after.has("metric") and any(kinds_in(key) & cue.tags & {"opening", "basis"} for key in after.keys):
        return True
    is_verb = at(tokens, index - 1).has("speaker", "subject", "verb") and not at(tokens, index - 1).has("possessive")
    if cue.word in ("accrued", "deferred") and is_verb:
        return True
    # "Expect 0.9 from Oak" tells a reader what Oak gives.
    if cue.word == "expect" and (index == 0 or (index <= 2 and tokens[0].word == "you")):
        return True
    if cue.word.startswith(("need", "require")) and after.has("figure", "filler", "hedge"):
        return True
    governor = at(tokens, skip(tokens, index - 1, -1, "article", "unknown", "filler"))
    if cue.has("target") and not cue.has("modal") and not attached:
        return governor.word in ("at", "with", "of", "using") or (after.has("unknown") and not after.has("label"))
    return cue.has("basis") and cue.word not in ("excluding", "without") and after.has("unknown", "holder")


def _trails_a_figure(tokens: list[Token], index: int) -> bool:
    return bool(at(tokens, seek(tokens, index, -1, *BREAKS, "figure")).quantity) and not tokens[index].has("modal")


def _spreads(spot: Spot, index: int, leaning: bool) -> bool:
    """Whether a cue reaches past a comma, an "and" or another figure."""
    tokens, cue = spot.tokens, spot.tokens[index]
    if _trails_a_figure(tokens, index):
        return False
    fronted = skip(tokens, index - 1, -1, "article", "preposition", "calendar", "count") < spot.clause_start
    end, figure = seek(tokens, index, 1, *BREAKS), seek(tokens, index, 1, "figure")
    if cue.has("modal"):
        # "We expect the new data, with more speakers, to bring it to 0.9"
        resumes = at(tokens, spot.opening).word == "to" and at(tokens, spot.opening - 1).word == ","
        return leaning or resumes or (fronted and not cue.has("verb") and figure > end)
    if cue.has("opening") or (cue.has("basis") and not fronted):
        return False
    if leaning and figure < spot.first:
        is_bare = not holds(tokens[spot.opening : spot.closing], "metric")
        is_listed = is_bare and at(tokens, spot.opening - 1).has("joiner") and holds(spot.tail, "subject")
        return is_listed or any(token.has("verb") or token.word == ":" for token in tokens[index:figure])
    stands_alone = not holds(tokens[index:end], "verb", "figure")
    if leaning and stands_alone and at(tokens, end).word == ":":
        return True
    is_adverb = not cue.has("possessive") and not at(tokens, index + 1).has("unknown", "verb")
    return fronted and (stands_alone or (is_adverb and cue.has("earlier")))
