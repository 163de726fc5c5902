"""Which LaTeX may pass as math. A list of what is allowed, since TeX has too many ways to read and write."""

from __future__ import annotations

import re
import unicodedata

from slt_symbolic.syntax.places import Place, short


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GREEK = _words(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi
    rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma
    Upsilon Phi Psi Omega ell"""
)
RELATIONS = _words(
    """le leq ge geq ne neq in notin ni sim simeq approx equiv cong propto asymp ll gg lesssim gtrsim leqslant
    geqslant prec succ preceq succeq subset subseteq subsetneq supset supseteq to gets mapsto mid nmid
    parallel perp models vdash implies impliedby iff leftarrow rightarrow Leftarrow Rightarrow leftrightarrow
    Leftrightarrow longrightarrow Longrightarrow Longleftrightarrow longmapsto uparrow downarrow nearrow
    searrow hookrightarrow triangleq doteq nleq ngeq"""
)
BINARY = _words(
    """cdot times div pm mp ast star circ bullet cap cup sqcup setminus wedge vee land lor oplus otimes odot
    triangle bmod"""
)
LARGE = _words("sum prod int iint oint bigcup bigcap bigvee bigwedge bigoplus bigotimes bigsqcup")
OPERATORS = _words(
    """log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan min max inf sup lim
    liminf limsup arg det dim ker deg gcd Pr"""
)
ACCENTS = _words(
    "hat widehat bar overline underline tilde widetilde vec dot ddot check breve acute grave mathring"
)
UPRIGHT = _words("text textrm textit textbf textsf texttt textnormal mbox mathrm mathsf mathtt operatorname")
FONTS = UPRIGHT | _words("mathit mathbf mathcal mathbb mathfrak mathnormal boldsymbol pmb")
_OTHERS = _words(
    r"""frac tfrac dfrac binom tbinom dbinom sqrt left right middle big Big bigg Bigg bigl Bigl biggl Biggl
    bigr Bigr biggr Biggr bigm Bigm langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert vert Vert
    lbrace rbrace backslash dots ldots cdots vdots ddots dotsc dotsb infty partial nabla forall exists nexists
    neg lnot not emptyset varnothing top bot prime dagger aleph hbar imath jmath Re Im wp angle square sharp
    flat checkmark colon quad qquad limits nolimits displaystyle textstyle scriptstyle overset underset
    stackrel substack overbrace underbrace xrightarrow xleftarrow mathop mathbin mathrel mathord mathopen
    mathclose pmod mod phantom vphantom boxed varkappa varGamma varDelta varTheta varLambda varPi varSigma
    varPhi varPsi varOmega intercal complement rm bf it cal { } | , ; : ! % & # _ $ \ """
)
_ALLOWED = GREEK | RELATIONS | BINARY | LARGE | OPERATORS | ACCENTS | FONTS | _OTHERS | {" "}
_ARRAYS = re.compile(r"\\(begin|end)\{(cases|aligned|[pbvV]?matrix|smallmatrix)\}")
_POWERFUL = re.compile(
    "input|include|import|read|write|open|close|file|def|let$|command|environment|new|csname|catcode|expand"
    "|special|immediate|shipout|usepackage|require|document|makeat|scantokens|lua|pdf|shell|verb|font|every"
    "|^begin|^end|^set|^add|^if|case$|^loop|^message|^typeout|^typein|^global|^declare|^use|^href|^url|^expl",
    re.IGNORECASE,
)
TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
SIGNS = dict(
    zip(
        "≤≥≠≈∼≡∈∉⊂⊆∪∩×·±−∞→←↦⇒⇔∀∃¬∧∨∑∏∫√∂∇∅ℓ‖⟨⟩ℝℕℤℚ𝔼ℙεϵφϕϑςµ′",
        re.findall(
            r"\S+",
            r"""\le \ge \ne \approx \sim \equiv \in \notin \subset \subseteq \cup \cap \times \cdot \pm -
            \infty \to \gets \mapsto \Rightarrow \Leftrightarrow \forall \exists \neg \wedge \vee \sum \prod
            \int \surd \partial \nabla \emptyset \ell \| \langle \rangle \mathbb{R} \mathbb{N} \mathbb{Z}
            \mathbb{Q} \mathbb{E} \mathbb{P} \varepsilon \epsilon \varphi \phi \vartheta \varsigma \mu {}'""",
        ),
        strict=True,
    )
)


def sign(letter: str) -> str | None:
    """The math for a Greek letter or a mathematical sign."""
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if letter in SIGNS or not found:
        return SIGNS.get(letter)
    name = found[2].lower().replace("lamda", "lambda")
    name = name.capitalize() if found[1] == "CAPITAL" else name
    return f"\\{name}" if name in GREEK else None


def checked(math: str, place: Place, *, own_macros: bool = False, slots: bool = False) -> str:
    """An author's math, safe to set between dollar signs. With `slots`, `#1` to `#9` stay."""
    if "^^" in math:
        raise place.error("`^^` can spell any command, so it is refused in math: use braces")
    math = " ".join(math.split())
    done: list[str] = []
    groups: list[str] = []
    for found in re.finditer(f"{_ARRAYS.pattern}|#[1-9]|{TOKEN.pattern}", math):
        token = found[0]
        if token in ("{", r"\left") or found[1] == "begin":
            groups.append({"{": "}", r"\left": r"\right"}.get(token, token.replace("begin", "end", 1)))
        elif token in ("}", r"\right") or found[1] == "end":
            if not groups or groups.pop() != token:
                raise place.error(f"`{token}` closes nothing in the math `{short(math)}`: remove it")
        elif token in ("&", r"\\") and not groups:
            token = r"\&" if token == "&" else " "
        elif token[0] == "\\":
            _require_allowed(token[1:], place, own_macros)
        elif token[0] in "%$#" and not (slots and token[1:]):
            token = f"\\{token}"
        elif not (token.isascii() and token.isprintable()):
            token = f"{sign(token)} " if sign(token) else _letter(token, place)
        done.append(token)
    if groups:
        raise place.error(f"the math `{short(math)}` lacks a `{groups[-1]}`: add it")
    if not done or done[-1] in ("^", "_"):
        raise place.error(f"the math `{short(math)}` is unfinished: complete it")
    return "".join(done).strip()


def _letter(letter: str, place: Place) -> str:
    if not unicodedata.name(letter, "").startswith("LATIN"):
        raise place.error(f"the character U+{ord(letter):04X} cannot be set in math: write it as a command")
    return rf"\text{{{letter}}}"


def _require_allowed(name: str, place: Place, own_macros: bool) -> None:
    if name in _ALLOWED:
        return
    if _POWERFUL.search(name):
        raise place.error(f"`\\{short(name)}` is refused in math, since it can read, write or define")
    if not (own_macros and name.isalpha()):
        advice = "your own macros can stand in a `--notation` file, for a `--fragment`"
        raise place.error(f"`\\{short(name)}` is not among the math commands of LaTeX and amsmath: {advice}")
