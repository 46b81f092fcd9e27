"""Currencies and units, and the words that have more than one of them as a meaning."""

from decimal import Decimal
from typing import NamedTuple

from ...schemas.quantities import Kind
from .tokens import Phrases, Tokens, words


class Unit(NamedTuple):
    kind: Kind
    name: str | None = None  # for money, the currency
    worth: Decimal = Decimal(1)


# The rest of ISO 4217's currencies in use, and some lately replaced. The second list are words or names too.
_PLAIN_CODES = words(
    """aed afn aoa ars awg azn bbd bgn bhd bif bmd bnd bwp byn bzd cdf clp cve czk djf dkk dzd egp etb fjd fkp
    gmd gnf gtq gyd hnl hrk htg huf ils iqd isk jmd jod khr kmf kpw kwd kyd kzt lkr lrd lsl lyd mdl mga
    mkd mmk mnt mru mur mvr mwk mxn mzn nok omr pgk pln pyg qar rsd rwf sbd scr sdg sek shp sle srd
    ssp stn syp szl thb tjs tmt tnd ttd twd tzs ugx uyu uzs ves vnd vuv wst xaf xcd xof xpf yer zmw zwg zwl"""
)
_CODES_LIKE_WORDS = words(
    """all amd ang bam bob bsd btn cop crc cup dop ern gel gip irr kgs lak lbp mad mop nad nio npr pab pen ron
    rub sar sos top try"""
)
OTHER_CODES = _PLAIN_CODES | _CODES_LIKE_WORDS

CURRENCY_SIGNS: Phrases[str] = Phrases(
    {
        "USD": "$, us$, u.s.$, usd, usd$, $us",
        "EUR": "€, eur",
        "GBP": "£, gbp",
        "INR": "₹, rs, rs., inr",
        "JPY": "¥, jpy",
        "CNY": "cny, rmb",
        "AUD": "a$, au$, aud, aud$, $a",
        "CAD": "c$, ca$, cad",
        "NZD": "nz$, nzd",
        "HKD": "hk$, hkd",
        "SGD": "s$, sgd",
        "BRL": "r$, brl",
        "CHF": "chf",
        "NGN": "₦, ngn, n",
        "PHP": "₱, php, p",
        "ZAR": "zar, r",
        "KES": "ksh, ksh., kshs, kes, sh",
        "GHS": "₵, gh₵, gh¢, ghs",
        "MYR": "rm, myr",
        "IDR": "rp, idr",
        "PKR": "pkr",
        "BDT": "৳, tk, bdt",
        "RUB": "₽",
        "UAH": "₴, uah",
        "KRW": "₩, krw",
        "TRY": "₺",
        "ILS": "₪, ils",
        "TWD": "nt$, twd",
        "MXN": "mx$, mxn",
        "VND": "₫, vnd",
        "THB": "฿, thb",
    }
    | {code.upper(): code for code in OTHER_CODES - {"ils", "twd", "mxn", "vnd", "thb"}}
)

_CURRENCY_NAMES: dict[str | None, str] = {
    "USD": "dollar, dollars, us dollars, u.s. dollars, american dollars, bucks, usd, $",
    "EUR": "euro, euros, eur, €",
    "GBP": "pound, pounds, pounds sterling, british pounds, quid, gbp, £",
    "INR": "rupee, rupees, indian rupees, inr, rs, ₹",
    "PKR": "pakistani rupees, pkr",
    "LKR": "sri lankan rupees",
    "AUD": "australian dollars, aud",
    "CAD": "canadian dollars, cad",
    "NZD": "new zealand dollars, nzd",
    "JPY": "yen, jpy",
    "CNY": "yuan, renminbi, rmb, cny",
    "CHF": "swiss francs, chf",
    "SEK": "swedish kronor, swedish krona",
    "NOK": "norwegian kroner, norwegian krone",
    "DKK": "danish kroner, danish krone",
    "NGN": "naira",
    "ZAR": "rand, rands",
    "KES": "kenyan shillings",
    "PHP": "philippine pesos",
    "MXN": "mexican pesos",
    "RUB": "rouble, roubles, ruble, rubles",
    "UAH": "hryvnia, hryvnias",
    "BRL": "reais",
    "MYR": "ringgit",
    "IDR": "rupiah",
    "THB": "baht",
    "BDT": "taka",
    "GHS": "cedi, cedis",
    "PLN": "zloty, zlotys",
    "ILS": "shekel, shekels",
    None: "peso, pesos, shilling, shillings, francs, dinars, dirhams, riyals, lira, kroner, kronor",
}
for _code in _PLAIN_CODES:
    _CURRENCY_NAMES[_code.upper()] = ", ".join(filter(None, (_CURRENCY_NAMES.get(_code.upper()), _code)))
_DURATIONS = {
    "second": "second, seconds, sec, secs",
    "minute": "minute, minutes, min, mins",
    "hour": "hour, hours, hr, hrs, h",
    "day": "day, days",
    "week": "week, weeks, wks",
    "month": "month, months",
    "year": "year, years, yr, yrs, yo",
    "decade": "decade, decades",
    "century": "century, centuries",
}
_MEASURES = {
    "millimetre": "mm, millimetre, millimetres, millimeter, millimeters",
    "centimetre": "cm, centimetre, centimetres, centimeter, centimeters",
    "metre": "m, metre, metres, meter, meters",
    "kilometre": "km, kms, kilometre, kilometres, kilometer, kilometers",
    "inch": "inch, inches",
    "foot": "ft, foot, feet",
    "yard": "yard, yards",
    "mile": "mile, miles",
    "square metre": "m², sqm, sq m, square metres, square meters",
    "square kilometre": "km², km2, sq km, sq. km, square km, square kilometres, square kilometers",
    "square foot": "sq ft, sq. ft, sqft, square foot, square feet, square-foot",
    "square mile": "sq miles, square mile, square miles",
    "acre": "acre, acres",
    "hectare": "ha, hectare, hectares",
    "microgram": "mcg, µg, μg, microgram, micrograms",
    "milligram": "mg, milligram, milligrams",
    "gram": "g, gm, gram, grams",
    "kilogram": "kg, kgs, kilo, kilos, kilogram, kilograms",
    "tonne": "t, tonne, tonnes, metric ton, metric tons, metric tonnes",
    "kilotonne": "kt, kilotonne, kilotonnes",
    "megatonne": "megatonne, megatonnes, megaton, megatons",
    "gigatonne": "gt, gigatonne, gigatonnes, gigaton, gigatons",
    "ton": "ton, tons",
    "ounce": "oz, ounce, ounces",
    "pound": "lb, lbs",
    "millilitre": "ml, millilitres, milliliters",
    "litre": "l, litre, litres, liter, liters",
    "gallon": "gallon, gallons",
    "barrel": "barrel, barrels",
    "cubic metre": "m³, cubic metres, cubic meters",
    "cubic foot": "cubic feet",
    "degree": "°, º, degree, degrees",
    "degree Celsius": "°c, ºc, ℃, c, celsius, degree celsius, degrees celsius, degrees centigrade, degrees c",
    "degree Fahrenheit": "°f, ºf, ℉, f, fahrenheit, degree fahrenheit, degrees fahrenheit, degrees f",
    "mile per hour": "mph, miles per hour, miles an hour",
    "kilometre per hour": "kph, kmph, km/h, kilometres per hour, kilometers per hour",
    "watt": "watt, watts",
    "kilowatt": "kw, kilowatt, kilowatts",
    "megawatt": "mw, megawatt, megawatts",
    "gigawatt": "gw, gigawatt, gigawatts",
    "kilowatt-hour": "kwh, kilowatt hours, kilowatt-hour, kilowatt-hours",
    "megawatt-hour": "mwh, megawatt hours, megawatt-hours",
    "gigawatt-hour": "gwh, gigawatt hours, gigawatt-hours",
    "terawatt-hour": "twh, terawatt hours, terawatt-hours",
    "volt": "volt, volts",
    "megahertz": "mhz",
    "gigahertz": "ghz",
    "megabyte": "mb, megabytes",
    "gigabyte": "gb, gigabytes",
    "terabyte": "tb, terabytes",
    "calorie": "kcal, calorie, calories",
    "decibel": "db, decibels",
    "part per million": "ppm, parts per million",
    "part per billion": "ppb, parts per billion",
}
_HUNDREDTH = Decimal("0.01")
_POINTS = Unit("percentage_points")
UNITS: Phrases[Unit] = Phrases(
    {
        Unit("percent"): "%, percent, per cent, per-cent, pct, pc, percents",
        _POINTS: """percentage point, percentage points, percentage-point, percent points, percent point,
            per cent points, % points, % point, %-points, %pts, pp, ppt, ppts, point, points, pts""",
        Unit("percentage_points", None, _HUNDREDTH): "basis point, basis points, basis-point, bps, bp",
        Unit("money", "USD", _HUNDREDTH): "cent, cents, ¢",
        Unit("money", "GBP", _HUNDREDTH): "p, pence",
        Unit("money", "INR", _HUNDREDTH): "paise, paisa",
        **{Unit("money", code): names for code, names in _CURRENCY_NAMES.items()},
        **{Unit("duration", name): names for name, names in _DURATIONS.items()},
        **{Unit("measure", name): names for name, names in _MEASURES.items()},
    }
)

_OF_WEIGHT = words("weigh weighs weighed weighing weight overweight heavier lighter baby bomb bombs fat")
_OF_SHARES = words(
    "% percent cent poll polls polling approval rate rates lead leads margin turnout unemployment inflation"
)
_OF_MARGINS = words("by up down")
_OF_SCORES = words("dow nasdaq sensex index stocks market game match scored score scores iq league")
_OF_HEAT = words("warming temperature temperatures heat hot cold warmer hotter cooler colder climate fever")


def read_unit(tokens: Tokens, at: int) -> tuple[Unit, int] | None:
    """The unit that starts here, and where it stops."""
    found = UNITS.starting(tokens, at)
    if found is None:
        return None
    stop = found[1]
    word, after = tokens[at], tokens[stop]
    if stop > at + 1:
        return found
    describes = tokens.hyphen(at - 1) and not tokens[at - 2].endswith("illion")  # "a 400-pound bear"
    if word in ("pound", "pounds") and (after == "of" or describes or tokens.near(at, _OF_WEIGHT)):
        return Unit("measure", "pound"), stop
    doubtful = (
        (word in ("point", "points", "pts") and not _are_percentage_points(tokens, at))
        or (word in ("c", "f") and not tokens.near(at, _OF_HEAT, 12))
        or (word in ("p", "h", "l", "t", "c", "f", "pc", "tb", "ha", "gm") and not tokens.glued(at))
        or (word in _PLAIN_CODES and not tokens.written(at).isupper())
        or (word in CURRENCY_SIGNS.first_words and after[:1].isdigit())  # the next figure's sign
        or (word == "second" and not tokens.hyphen(at - 1) and after.isalpha())
    )
    return None if doubtful else found


def is_currency_code(tokens: Tokens, at: int, first: int, stop: int) -> bool:
    """Whether one of OTHER_CODES is a currency before this number: COP5bn is pesos, and COP26 a summit."""
    if not tokens.written(at).isupper():
        return False
    is_large = stop > first + 1 or "," in tokens[first]
    stands_out = tokens.glued(first) or (tokens.capitals_mark_names and tokens[at] not in ("all", "top"))
    return tokens[at] in _PLAIN_CODES or (is_large and stands_out)


def _are_percentage_points(tokens: Tokens, at: int) -> bool:
    if tokens.near(at, _OF_SCORES, 10) or tokens[at + 1] in ("plan", "agenda", "programme", "program"):
        return False
    margin = tokens[at + 1] in ("higher", "lower", "ahead", "behind") or tokens.near(at - 2, _OF_MARGINS, 2)
    return margin or tokens.near(at, _OF_SHARES, 10)
