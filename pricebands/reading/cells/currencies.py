"""The signs and words that stand for currencies, in cells, headers and names of groups."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from pricebands.core.model import Currency, ReadSettings
from pricebands.core.plan import Plan
from pricebands.core.wording import NO_CURRENCY

_CODES = """
AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD
CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD
KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK
NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD
SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XOF
XPF YER ZAR ZMW ZWG BTC ETH
"""
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL UYU DOP JMD TTD BBD BSD FJD NAD XCD"
# Spellings, and the currencies that each may stand for.
_SIGNS = {
    "$ dollar dollars": _DOLLARS,
    "US$ U$S U$ 美元 美金 ドル 달러": "USD",
    "C$ CA$ CAD$ CDN$ Can$": "CAD NIO",
    "A$ AU$": "AUD",
    "NZ$": "NZD",
    "S$ SG$": "SGD",
    "HK$ 港元 港币 港幣": "HKD",
    "NT$ NTD 新台幣": "TWD",
    "MX$ Mex$": "MXN",
    "AR$": "ARS",
    "RD$": "DOP",
    "R$ reais": "BRL",
    "peso pesos": "MXN ARS CLP COP UYU DOP PHP",
    "€ euro euros евро 欧元 ユーロ": "EUR",
    "£": "GBP EGP",
    "E£ LE ج.م ج.م.": "EGP",
    "¥": "JPY CNY",
    "\\": "JPY KRW",  # the byte that Japanese and Korean fonts draw as their own currency
    "円 yen JP¥": "JPY",
    # The two GBK bytes of 元 are also the UTF-8 of Ԫ, so a file with no other Chinese reads so.
    "元 圆 圓 块 塊 Ԫ": "CNY TWD HKD",
    "RMB yuan CN¥ 人民币": "CNY",
    "₩ 원 won": "KRW",
    "₹": "INR",
    "Rs Rs. ₨ रु रु. rupee rupees": "INR PKR LKR NPR MUR",
    "৳ Tk Tk.": "BDT",
    "₽ руб руб. р р. рубль рубля рублей": "RUB BYN",
    "₴ грн грн.": "UAH",
    "₸ тг тг. тенге": "KZT",
    "лв лв.": "BGN",
    "дин дин. din din.": "RSD",
    "сум so'm": "UZS",
    "₾": "GEL",
    "₼": "AZN",
    "֏": "AMD",
    "₮": "MNT",
    "zł zl": "PLN",
    "Kč": "CZK",
    "Ft Ft.": "HUF",
    "lei": "RON MDL",
    "Lek Lekë Leke": "ALL",
    "ден ден. den.": "MKD",
    "Kz": "AOA",
    "kn": "HRK",
    "kr kr.": "SEK NOK DKK ISK",
    "Fr Fr. SFr SFr.": "CHF",
    "CFA FCFA": "XOF XAF",
    "₺ TL": "TRY",
    '₪ NIS ש"ח ש״ח': "ILS",
    "د.إ د.إ. درهم Dh Dhs Dhs.": "AED MAD",
    "﷼ ريال ریال ر.س ر.س. SR": "SAR QAR OMR IRR YER",
    "د.ك د.ك. KD": "KWD",
    "฿ บาท baht": "THB",
    "₫ đ VNĐ đồng": "VND",
    "Rp Rp.": "IDR",
    "RM": "MYR",
    "₱": "PHP",
    "៛": "KHR",
    "₭": "LAK",
    "₦": "NGN",
    "₵ GH₵": "GHS",
    "KSh KSh. Ksh.": "KES",
    "TSh": "TZS",
    "USh": "UGX",
    "R": "ZAR",
    "S/ S/.": "PEN",
    "Bs Bs.": "BOB VES",
    "₡": "CRC",
    "₲ Gs Gs.": "PYG",
    "₿": "BTC",
}
# In lower case these are ordinary words or units.
_NOT_MONEY = "all bob cup ft ft. gel le mad mop pen r sos top try"
# Where these are used, 1,299 may well be a little more than one.
_DECIMAL_COMMA = """
EUR BRL ARS CLP COP UYU RUB BYN UAH KZT BGN RSD UZS GEL AZN AMD PLN CZK HUF RON MDL HRK SEK NOK DKK
ISK TRY VND IDR BOB VES CRC PYG XOF XAF
"""
DECIMAL_COMMA = frozenset(_DECIMAL_COMMA.split())
# Shops charge no fraction of these, so 31.500 is thousands.
_NO_CENTS = "IDR VND JPY KRW CLP COP PYG ISK HUF UGX TZS RWF XOF XAF XPF GNF KMF LAK KHR UZS IRR"
NO_CENTS = frozenset(_NO_CENTS.split())
# A report labels its bands with these, where only a code says what the currency is.
USUAL_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥", "CNY": "¥", "KRW": "₩"}

# When the user names one of these, labels put it after the number.
_TRAILING = "zł Kč Ft lei kr kr. ₽ руб руб. ₴ грн лв ₫ đ 元 円 원 Lek"

# These words multiply a number by the given power of ten.
_MULTIPLIERS = {
    3: "k K thousand 千 천 тыс тыс. Tsd Tsd. tys tys. rb ribu nghìn ngàn",
    4: "万 萬 만",
    5: "lakh lakhs lac lacs Lakh Lakhs Lac Lacs",
    6: "M mn Mn million Million millions Mio Mio. mln млн млн. 百万 百萬 백만 jt juta triệu",
    7: "crore crores Crore Crores 千万 千萬 천만",
    8: "亿 億 억",
    9: "bn Bn billion Billion Mrd Mrd. млрд млрд. miliar tỷ",
}
MULTIPLIERS = {word: power for power, words in _MULTIPLIERS.items() for word in words.split()}
# Alone these are metres, litres or a credit. Beside one of these currencies they multiply.
MULTIPLIERS_BESIDE = {
    "m": (6, "USD GBP EUR AUD NZD"),
    "B": (9, "USD GBP EUR"),
    "L": (5, "INR"),
    "Cr": (7, "INR"),
    "cr": (7, "INR"),
}
HUNDREDTHS = {"¢": "$", "p": "£"}

# These spell a currency, but in a name they are as likely to be a word or an abbreviation.
_ALSO_WORDS = """
all amd ang bam bob bsd cop crc cup cve den din dop ern eth gel gip kes lak lei mad mdl mop nad nis
pen peso pesos php ron sar sos srd ssp stn top try ves won сум
"""
_WORD = re.compile(r"[A-Z]{1,3}\$|[^\W\d_]+|[^\w\s\\]")


class Sign(NamedTuple):
    """A sign is a currency as written, with its possible codes and its side of the number."""

    text: str
    codes: frozenset[str]
    leads: bool

    def display(self) -> Currency:
        """Labels show the sign on the side where it was written, spaced as is usual for it."""
        if self.text == "\\":
            return Currency()
        text = "元" if self.text == "Ԫ" else self.text
        if self.leads:
            return Currency(prefix=text + (" " if text.rstrip(".")[-1].isalpha() else ""))
        return Currency(suffix=("" if text[0] > "\u3000" else " ") + text)


@cache
def spellings() -> dict[str, frozenset[str]]:
    """Map each spelling of a currency, in each letter case, to the codes that it may mean."""
    table = {code: code for code in _CODES.split()} | _SIGNS
    found = {
        cased: frozenset(codes.split())
        for texts, codes in table.items()
        for text in texts.split()
        for cased in (text, text.lower(), text.upper(), text.title())
    }
    for text in [text for text in found if text.endswith("$") and text[:-1].isupper()]:
        found |= dict.fromkeys((f"{text[:-1]} $", f"$ {text[:-1]}", f"${text[:-1]}"), found[text])
    return {text: codes for text, codes in found.items() if text not in _NOT_MONEY.split()}


def sign_of(currency: Currency) -> Sign | None:
    """A label's currency has a sign only if its prefix or suffix is a known spelling."""
    text = (currency.prefix or currency.suffix).strip()
    return Sign(text, spellings()[text], bool(currency.prefix)) if text in spellings() else None


@lru_cache(maxsize=1 << 10)  # a currency column says the same on most rows
def sign_named(text: str) -> Sign | None:
    """A user or a currency column may name a currency in any case: `usd`, `$` or `Euro`."""
    text = text.strip()
    codes = spellings().get(text) or spellings().get(text.upper())
    if codes is None:
        return None
    shown = text.upper() if text.upper() in codes else text
    return Sign(shown, codes, leads=text not in _TRAILING.split())


def usual_sign(code: str) -> Sign | None:
    """Labels show this where only a code says what the currency is."""
    return sign_named(USUAL_SIGNS.get(code, code))


@lru_cache(maxsize=1 << 10)  # it is asked again for each batch and each pooled file
def sign_in_header(name: str) -> Sign | None:
    """Find the currency in a name, or None if it has none or two, as a rate of exchange does."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200])).strip()
    words = (
        "$" if "$" in word and word not in spellings() else word for word in _WORD.findall(text)
    )
    signs = [sign for word in words if (sign := sign_named(word)) and _means_money(word, text)]
    if not signs or not frozenset.intersection(*(sign.codes for sign in signs)):
        return None
    return min(signs, key=lambda sign: len(sign.codes))


def _means_money(word: str, name: str) -> bool:
    """A doubtful word counts only where a currency would stand, and spelled as one would be."""
    if not word.isalpha():
        return True
    is_short = len(word) < (3 if word.isascii() else 2)
    if not is_short and word.lower() not in _ALSO_WORDS.split():
        return True
    is_a_code = word.upper() in spellings().get(word.upper(), ())
    if word not in spellings() or (is_a_code and not word.isupper()):
        return False
    is_set_apart = re.search(rf"[(\[] ?{word}\.? ?[)\]]|(?:\b(?i:in|en|em) |, ?){word}\W*$", name)
    return bool(is_set_apart) or (is_a_code and name.endswith(word) and not name.isupper())


def are_one_currency(first: Currency, second: Currency) -> bool:
    """Say whether there is a currency that two signs, such as $ and USD, may both mean."""
    one, other = sign_of(first), sign_of(second)
    return bool(one.codes & other.codes) if one and other else first == second


def readings_by_group(
    reading: ReadSettings, plan: Plan, names: Sequence[str]
) -> tuple[list[ReadSettings], bool]:
    """Groups that are currencies each get their own. It also says whether those differ."""
    own = replace(reading, by=None)
    if reading.currency_stated or plan.of("by")[0].named_like != "currency":
        return [own] * len(names), False
    signs = [sign_named(name) for name in names]
    codes = [sign.codes for sign in signs if sign]
    readings = [_in_currency(own, sign.text) if sign else own for sign in signs]
    return readings, bool(codes) and not frozenset.intersection(*codes)


def _in_currency(reading: ReadSettings, code: str) -> ReadSettings:
    """A sign that the cells have stays on the labels."""
    if reading.currency == NO_CURRENCY and (sign := usual_sign(code)):
        reading = replace(reading, currency=sign.display())
    return replace(reading, currency_code=code)
