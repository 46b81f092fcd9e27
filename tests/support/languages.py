"""One rumour in four languages, as verdicts' fields. The texts were written for these tests."""

from claimstream.schemas import Evidence

SAID = {
    "en": "The vaccine killed 12 people in Madrid.",
    "es": "La vacunación mató a 12 personas en Madrid.",
    "ar": "Pfizer: اللقاح قتل ١٢ شخصًا في مدريد!",
    "hi": "टीके से मैड्रिड में १२ लोगों की मौत हुई, डॉक्\u200dटर बोले।",
}
CHECKS = {
    lang: Evidence(
        id=lang, text=text, lang=lang, title=title, rating=rating, url=f"https://checks.example/{lang}"
    )
    for lang, text, title, rating in (
        ("en", "A vaccine caused 12 deaths in Madrid.", "No deaths in Madrid", "False"),
        ("ar", "لقاح تسبب في وفاة 12 شخصًا في مدريد.", "لا وفيات في مدريد", "زائف"),
    )
}


def inheriting(lang, checked_in="en"):
    return {"text": SAID[lang], "lang": lang, "evidence": [CHECKS[checked_in]]}
