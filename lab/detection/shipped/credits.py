"""Who made each data set and base model, and on what terms."""

DATA = {
    "debates": "CheckThat! 2024 Task 1 (Hasanain et al. 2024), on ClaimBuster (Arslan, Hassan, Li and "
    "Tremayne 2020); no licence stated, earlier editions free for research",
    "covid tweets": "CheckThat! 2022 Task 1 (Nakov et al. 2022, Alam et al. 2021); CC BY-NC-SA 4.0",
    "science tweets": "SciTweets (Hafid, Schellhammer, Bringay, Todorov and Dietze 2022); CC BY 4.0",
    "chatter": "TweetEval (Barbieri, Camacho-Collados, Espinosa-Anke and Neves 2020); the terms of SemEval "
    "and Twitter may apply",
    "headlines": "Health News in Twitter (Karami et al.); no licence stated",
    "fever": "FEVER (Thorne et al. 2018); CC BY-SA 3.0",
    "scifact": "SciFact (Wadden et al. 2020); CC BY-NC 2.0",
    "fact-checks": "Claims checked by Snopes and PolitiFact, from CheckThat! 2022 Task 2 (Nakov et al. 2022, "
    "Shaar et al. 2020); research use, and the text is the publishers'",
}
CLAIM_SETS = (
    "debates", "covid tweets", "science tweets", "chatter", "headlines", "fever", "scifact", "fact-checks",
)  # fmt: skip
TERMS = "research and non-commercial use; see `TERMS.md` in the weights folder"


def credited(*names: str) -> str:
    return "".join(f"\n  - {DATA[name]}" for name in names)
