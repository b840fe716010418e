"""Reads one cell as a price, a count or a percentage."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pricebands.reading.cells.currencies import (
    HUNDREDTHS,
    MULTIPLIERS,
    MULTIPLIERS_BESIDE,
    Sign,
    spellings,
)

# These lead up to the price itself. "Save", "Was" and "Up to" lead up to something else.
_LEADS = """from starting starts_at starting_at starts_from starting_from as_low_as now only just
price your our sale regular unit special current final offer deal online member
ab nur jetzt schon preis ihr unser aktueller sonderpreis angebotspreis verkaufspreis stückpreis
à_partir_de dès prix votre notre seulement maintenant unitaire
desde a_partir_de precio tu su ahora s[oó]lo pvp preço por apenas agora seu
da a_partire_da prezzo ora vanaf v\\.a\\. prijs uw onze nu slechts voor
från fra pris vårt kun endast alkaen alk\\. hinta od już cena teraz tylko nyní de_la preț fiyat
mulai dari harga từ giá от від цена ціна ваша всего από τιμή"""
_UNSPACED_LEADS = (
    "税[込抜]み?|本体|販売|价格|價格|価格|售价|售價|现价|特价|到手价|券后价?|판매가|가격"
)

_TAXES = """vat tax taxes sales_tax gst hst mwst mehrwertsteuer ust iva i\\.v\\.a tva btw moms mva
alv dph pdv áfa kdv ppn impuestos impostos ндс пдв φπα"""
_BEFORE_A_TAX = """in[ck]l? ex[ck]?l? eks[k]?l including excluding includes inclusive excluded
inclusive_of exclusive_of inclusive_of_all plus with without before inklusive exklusive zzgl
zuzüglich mit ohne hors avec con sin más mas com sem c/ s/ più senza inclusief exclusief met
zonder med utan uden sis z bez s vč včetně cu fără с без вкл включая з με χωρίς"""
_AFTER_A_TAX = """in[ck]l? excl? included excluded inclusive exclusive extra incluse?s? comprises?
inclu[ií]d[oa]s? no_incluido inclus[oa] esclusa compresa inbegrepen dahil hariç включ[её]н"""
_ALONE = """ttc ht htva tvac t\\.t\\.c h\\.t net netto? brutto gross i\\.i"""
_RATE = r"(?:\d\d?(?:[.,]\d\d?)? ?%)"
LONGEST = 400
_PLAIN_CHARACTERS = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("−–—‐‑﹣▲△’‘´′٬٫￥￡₤￦￠﹩", "--------'''''.¥££₩¢$"),
    **dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u2060\ufeff")),
}
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|['`](.*?)'?""")  # how exports protect a cell
# UTF-8 signs that were read as Windows-1252 and saved again.
_GARBLED = {sign.encode().decode("cp1252"): sign for sign in "£€¥₹₩₺₽₫₱\u00a0"}
_PER = re.compile(r"(?:/|\b(?:per|pro|por|par|за) |每) ?([\d.,]+ ?)?([^\W\d_]+|[㎀-㏟])", re.I)
_UNIT_WORD = re.compile(r"\b(each|ea|apiece|pcm|pw)\b", re.IGNORECASE)
_SAME_UNIT = {
    **dict.fromkeys(("each", "ea", "apiece", "piece", "pc", "item", "unit"), "each"),
    "pcm": "/month",
    "pw": "/week",
}
_PARTS = re.compile(
    r"(?P<before>\D*)(?P<number>\d(?:[\d.,' ]*\d)?)"
    r"(?:(?P<no_cents>[.,])--?|(?P<point>\.)(?=$|[eE]))?(?P<exponent>[eE][-+]?\d+)?(?P<after>.*)"
)
_UNIT = re.compile(
    r"(?: ?(?:/ ?[-=]|:-|(?:/|\b(?:per|pro|por|par|за) |每) ?(?:[\d.,]+ ?)?"
    r"(?:(?:sq|fl|cu)\.? ?)?(?:[^\W\d_]+|[㎀-㏟])[.\d]?"
    r"|\b(?:each|ea\.?|apiece|pcm|pw)|\*|起|から|부터"
    r"))+$",
    re.IGNORECASE,
)
_NUMBER = {
    mark: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<group>[ '{other}])\d{{3}}(?:(?P=group)\d{{3}})*{more})"
        rf"(?:[{mark}](?P<fraction>\d*))?"
    )
    for mark, other, more in ((".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", ""))
}
# These marks may stand around a number, whose place is shown by the bar.
_MINUS_OF_MARKS = {"|": "", "+|": "", "-|": "-", "|-": "-", "(|)": "-", "(-|)": "-"}
_SPACE_AFTER_MARK = re.compile(r"\d[.,] \d\d$")
_LATIN_WORD = re.compile("[A-Za-z]+")
_COUNTED_IN_PARTS = re.compile(r"(\d[\d,]*) ?([千천]?[万萬만]|[亿億억千천])? ?")

AT_LEAST, PERCENT = "+", "%"
_BEFORE = r"x|×|qty:?|sold|(?:已售|已拼|月销|月售|销量|销售):?|terjual|đã bán|ขายแล้ว"
_AFTER = (
    r"x|×|pcs?\.?|pieces?|units?|items?|sold|orders?|sales|bought(?: in past month)?|reviews?"
    r"|ratings?|installs|downloads|stk\.?|stück|verkauft|vendus?|vendid[oa]s?|uds?\.?|unidades"
    r"|vendut[oi]|verkocht|продано|terjual|шт\.?"
    r"|人(?:付款|收货|购买|已买|评价)?|条?评[价论]|[件个個笔台点개]|已售|ชิ้น"
)
_SOLD = re.compile(
    r"sold|bought|verkauft|vendu|vendid|verkocht|продано|terjual|đã bán|ขายแล้ว"
    r"|已售|已拼|月销|月售|人(?:付款|收货|购买|已买)",
    re.IGNORECASE,
)
_COUNT = re.compile(
    rf"(?:{_BEFORE})? ?(?P<number>.*?\d.*?) ?(?P<unit>[+%])? ?(?:{_AFTER})?", re.IGNORECASE
)
# 3M may be three metres, or a size for babies, unless a + or a word of counting goes with it.
_MILLIONS = re.compile(r"(?<=\d) ?[Mm](?![^\W\d_])")
_BARE_MILLIONS = re.compile(r"(?:x|×|qty:?)?[-+( ]*[\d.,' ]+m[-)x× ]*", re.IGNORECASE)


def _either(phrases: str) -> str:
    """It matches any of the phrases, longest first. Their words are joined by underscores."""
    return "|".join(sorted(phrases.split(), key=len, reverse=True)).replace("_", " ")


LEAD_IN = re.compile(
    rf"^(?:(?:(?:{_either(_LEADS)})(?![^\W\d_])|{_UNSPACED_LEADS})[ :!]*)+", re.IGNORECASE
)
_TAX = rf"(?:{_RATE} ?)?(?:{_either(_TAXES)})\b\.?(?: ?{_RATE})?"
# A tax's name alone is no note: "$1.20 VAT" is the tax itself.
TAX_NOTE = re.compile(
    r",? ?\(?(?:"
    rf"(?:\+|\b(?:{_either(_BEFORE_A_TAX)})\.?) ?(?:ges(?:etzl)?\. ?)?{_TAX}"
    rf"|\b{_TAX} (?:{_either(_AFTER_A_TAX)})\b\.?"
    rf"|\b(?:{_either(_ALONE)})\b\.?"
    r"|税[込抜]み?|税別|\+ ?税|[不未]?含[税稅]|(?:부가세|VAT) ?(?:포함|별도)"
    r")\)?(?:,? (?:zzgl\.?|plus|\+) ?(?:versand(?:kosten)?|shipping))?",
    re.IGNORECASE,
)


class CellKind(IntEnum):
    """A cell's kind says whether it is a price, and what it shows of the column's decimal mark."""

    PLAIN = 0  # 1299
    POINT = 1  # 12.99 or 1,299,000: the mark is the point
    COMMA = 2  # 12,99 or 1.299.000: the mark is the comma
    EITHER_POINT = 3  # 1.299
    EITHER_COMMA = 4  # 1,299
    BLANK = 5
    WORDS = 6  # n/a
    MUDDLED = 7  # digits, but not one price: 10-20


class Money(NamedTuple):
    """What one cell says: its kind, its number, its currency and its unit."""

    kind: CellKind
    # This is the text for float(). The two EITHER kinds are read as having a decimal mark.
    literal: str = "nan"
    sign: Sign | None = None
    # How many of the cell's first digits are the literal's first digits. 0 if it was computed.
    digits: int = 0
    unit: str = ""  # "/kg" or "each" after a price; "+" or "%" after a count


MUDDLED = Money(CellKind.MUDDLED)
_AS_DECIMAL = {CellKind.EITHER_POINT: CellKind.POINT, CellKind.EITHER_COMMA: CellKind.COMMA}


def plain_text(cell: str) -> str:
    """Make spaces, digits and signs ordinary, and remove a wrapper such as `="12"`."""
    for garbled, sign in _GARBLED.items():
        cell = cell.replace(garbled, sign)
    text = " ".join(cell.translate(_PLAIN_CHARACTERS).split())
    if protected := _KEPT_AS_TEXT.fullmatch(text):
        return (protected[1] or protected[2] or "").strip()
    return text


@lru_cache(maxsize=1 << 16)
def parse(cell: str) -> Money:
    """Parse a cell, which is a price only if it has one number and no unknown word."""
    text = plain_text(cell)
    if not text:
        return Money(CellKind.BLANK)
    if not re.search(r"\d", text) or text.startswith("#DIV/"):
        return _accounting_zero(text)
    if len(text) > LONGEST:
        return MUDDLED
    text = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text)
    parts = _PARTS.fullmatch(text)
    if parts and parts["number"] == text and " " not in text:
        return _number(text)  # the patterns for words are slow to compile, and are not needed
    money = _amount(parts) if parts else MUDDLED
    is_bare = money.kind == CellKind.PLAIN and money.sign is None and ":" not in text
    if is_bare and LEAD_IN.match(text):
        return MUDDLED  # "Price 2023" is a column's name
    if parts and money.kind < CellKind.BLANK:
        return money._replace(unit=_unit_in(_untaxed(parts)))
    return money


def _unit_in(after: str) -> str:
    """The text after a number may say what the price is for, such as "/kg" or "each"."""
    if per := _PER.search(after):
        name = per[2].lower()
        return f"/… {name}" if per[1] else _SAME_UNIT.get(name, f"/{name}")
    word = _UNIT_WORD.search(after)
    return _SAME_UNIT.get(word[1].lower(), "") if word else ""


def _accounting_zero(text: str) -> Money:
    """`$ -` is how the accounting format shows nothing. A dash alone could mean anything."""
    sign = text.strip("- ?")
    if text.count("-") == 1 and sign in spellings():
        return Money(CellKind.PLAIN, "0", Sign(sign, spellings()[sign], text.startswith(sign)))
    return Money(CellKind.WORDS)


def _untaxed(parts: re.Match[str]) -> str:
    """Return what follows the number, less any note on tax."""
    return TAX_NOTE.sub("", parts["after"])


def _amount(parts: re.Match[str]) -> Money:
    before = _words(LEAD_IN.sub("", parts["before"]))
    after = _UNIT.sub("", _untaxed(parts))
    number = parts["number"] + (parts["no_cents"] or parts["point"] or "")
    exponent = parts["exponent"] or ""
    if before and before[-1] in ".," and parts["before"][-1] != " ":
        number = before.pop() + number  # .99
    if number.isdigit() and (cents := re.fullmatch(r" ?([€$])(\d\d)", after)):
        money = _with_words_applied(
            Money(CellKind.PLAIN, f"{number}.{cents[2]}"), before, [cents[1]], exponent
        )
        return money._replace(digits=len(number) + 2)  # 12€50
    if total := _sum_of_parts(number + after):
        return _with_words_applied(
            Money(CellKind.PLAIN, total[0]), before, _words(total[1]), exponent
        )
    if _SPACE_AFTER_MARK.search(number):  # the cents were in small type on a web page
        closed_up = _number(number[:-3] + number[-2:])
        money = _with_words_applied(closed_up, before, _words(after), exponent)
        return money if money.sign or number[-4] == "." else MUDDLED  # "10, 20" is a list
    return _with_words_applied(_number(number), before, _words(after), exponent)


def _number(text: str) -> Money:
    readings = {}
    for mark, pattern in _NUMBER.items():
        if match := pattern.fullmatch(text):
            whole = re.sub(r"\D", "", match["whole"])
            readings[mark] = whole + (f".{match['fraction']}" if match["fraction"] else "")
    digits = sum(character.isdigit() for character in text)
    if len(readings) == 1:
        ((mark, literal),) = readings.items()
        return Money(CellKind.POINT if mark == "." else CellKind.COMMA, literal, digits=digits)
    if not readings:
        return MUDDLED
    if "," in text:
        return Money(CellKind.EITHER_COMMA, readings[","], digits=digits)
    kind = CellKind.EITHER_POINT if "." in text else CellKind.PLAIN
    return Money(kind, readings["."], digits=digits)


def _sum_of_parts(text: str) -> tuple[str, str] | None:
    """A number in parts is added up: 1億2000万円 gives ("120000000", "円")."""
    total, ceiling, at, count = 0, 99, 0, 0
    while part := _COUNTED_IN_PARTS.match(text, at):
        digits, power = part[1].replace(",", ""), MULTIPLIERS.get(part[2], 0)
        # In speech 1万5 is 15,000, so a short last part is not safe to add.
        # Nor is one after 亿: 2亿5000 leaves out its 万.
        if count and not (3 if ceiling < 8 else 5) <= len(digits) + power <= ceiling:
            return None
        total, ceiling, at, count = total + int(digits) * 10**power, power, part.end(), count + 1
    return (str(total), text[at:]) if count > 1 else None


def _words(text: str) -> list[str]:
    """The text is split into known words, longest first, and otherwise into single characters."""
    words = []
    while text := text.lstrip():
        if (run := _LATIN_WORD.match(text)) and not _is_known(text, run[0]):
            return ["?"]  # an unknown name, which must not be taken for two known ones
        heads = (text[:size] for size in range(min(len(text), 8), 1, -1))
        known = (head for head in heads if head in spellings() or head in MULTIPLIERS)
        word = next(known, text[:2] if text[:2] in MULTIPLIERS_BESIDE else text[0])
        words.append(word)
        text = text[len(word) :]
    return words


def _is_known(text: str, letters: str) -> bool:
    """Letters that start `text` are known as one name, or as a multiplier and a code (kEUR)."""
    if letters in MULTIPLIERS or letters in MULTIPLIERS_BESIDE:
        return True
    if any(text[:size] in spellings() for size in range(len(letters), len(letters) + 4)):
        return True
    code = letters[1:]
    return letters[0] in "kKM" and (code in spellings().get(code, ()) or code == "kr")


def _with_words_applied(money: Money, before: list[str], after: list[str], exponent: str) -> Money:
    """The words around a number are applied to it. Each must be known, and all must agree."""
    signs = [
        Sign(word, spellings()[word], leads)
        for words, leads in ((before, True), (after, False))
        for word in words
        if word in spellings()
    ]
    before, after = ([w for w in words if w not in spellings()] for words in (before, after))
    codes = frozenset.intersection(*(sign.codes for sign in signs)) if signs else frozenset()
    word = after.pop(0) if after and after[0] not in "-)" else ""
    power = _power(word, codes)
    if word in HUNDREDTHS and not signs:
        codes = spellings()[HUNDREDTHS[word]]
        power, signs = -2, [Sign(HUNDREDTHS[word], codes, True)]
    minus = _MINUS_OF_MARKS.get(f"{''.join(before)}|{''.join(after)}")
    contradicts = (signs and not codes) or len(signs) > 2 or (power and exponent)
    # Japanese invoices close ¥1,980- with a dash, where other ledgers mean minus.
    closed = after == ["-"] and "JPY" in codes and signs[0].leads
    if money.kind == CellKind.MUDDLED or minus is None or power is None or contradicts or closed:
        return MUDDLED
    sign = min(signs, key=lambda sign: len(sign.text))._replace(codes=codes) if signs else None
    literal = minus + money.literal + (f"e{power}" if power else exponent)
    digits = money.digits and money.digits + sum(map(str.isdigit, exponent))
    # Nobody groups thousands in 1.299e3.
    kind = _AS_DECIMAL.get(money.kind, money.kind) if exponent else money.kind
    return Money(kind, literal, sign, digits)


def _power(word: str, codes: frozenset[str]) -> int | None:
    if word in MULTIPLIERS_BESIDE:
        power, beside = MULTIPLIERS_BESIDE[word]
        return power if codes & set(beside.split()) else None
    return MULTIPLIERS.get(word) if word else 0


def is_price(cell: str) -> bool:
    """Say whether a cell can be read as one amount with either decimal mark."""
    return parse(cell).kind < CellKind.BLANK


@lru_cache(maxsize=1 << 16)
def parse_count(cell: str) -> Money:
    """Parse a count. `3M` is one only as `3M+`, `3M sold` or `$3M`."""
    text = plain_text(cell)
    if _BARE_MILLIONS.fullmatch(text[:80]):
        return MUDDLED
    return parse_number(_MILLIONS.sub("M", text) if _MILLIONS.search(text) else cell)


@lru_cache(maxsize=1 << 16)
def parse_number(cell: str) -> Money:
    """Parse a number written like a price, or with a unit: `20%` is 0.2, and `500+` is 500."""
    money = parse(cell)
    parts = _COUNT.fullmatch(plain_text(cell)[:80]) if money.kind == CellKind.MUDDLED else None
    if parts is None:
        return money
    money = parse(parts["number"])
    if parts["unit"] != PERCENT:
        return money._replace(unit=parts["unit"] or "")
    if money.kind >= CellKind.BLANK or money.sign or "e" in money.literal:
        return MUDDLED
    return money._replace(literal=f"{money.literal}e-2", unit=PERCENT)


def says_sold(cells: list[str]) -> bool:
    """Say whether most of these cells say what they count, as `35人付款` does."""
    some = cells[:50]
    counts = (cell for cell in some if len(cell) < 40 and _SOLD.search(cell))
    return 2 * sum(parse_count(cell).kind < CellKind.BLANK for cell in counts) > len(some)
