import pytest

from claimstream.claims.diff import Sides, diff
from claimstream.claims.statements import StatementReader
from claimstream.text.names import NameFinder
from claimstream.text.quantities import load_quantity_finder


@pytest.fixture(scope="module")
def conflicts():
    reader = StatementReader(load_quantity_finder(), NameFinder())

    def between(post, checked, **more):
        said, known = (reader.read([(each[3:], None)], each[:2])[0] for each in (post, checked))
        return [
            each.aspect for each in diff(Sides(said, said, known, lambda: True, **more)) if not each.agrees
        ]

    return between


SAME = [
    ("es Llegaron 1,5 millones de migrantes a Alemania.", "en 1.5 million migrants came to Germany."),
    ("es La deuda es de un billón de euros.", "en The debt is 1 trillion euros."),
    ("pt A obra custou 2 bilhões.", "de Der Bau kostete 2 Milliarden."),
    ("ar قتل ١٢ شخصا في مصر عام ٢٠٢٠.", "en 12 people were killed in Egypt in 2020."),
    ("hi भारत में 2 लाख लोग मरे.", "en 200,000 people died in India."),
    ("fr Poutine a visité Londres.", "en Putin visited London."),
    ("ar بيل غيتس زار الصين.", "en Bill Gates visited China."),
    ("es El presidente francés envió armas a Ucrania.", "en The president of France sent weapons to Kyiv."),
    ("ar الرئيس المصري زار فرنسا.", "en The president of Egypt visited Paris."),
    ("es EE. UU. atacó Irán.", "de Die USA haben den Iran angegriffen."),
    ("es La gente usa mascarillas en Pekín.", "en People wear masks in China."),
    ("de Das dauert von 3 bis 5 Jahre.", "en It takes 3 to 5 years."),
    ("es Mide 30 pies.", "en It is 30 feet tall."),
]
DIFFERENT = [
    ("es Llegaron 15 millones de migrantes.", "en 1.5 million migrants came.", "figure"),
    ("es La deuda es de un billón de euros.", "en The debt is 1 billion euros.", "figure"),
    ("es Murieron 1.500 personas.", "es Murieron quince personas.", "figure"),
    ("ar قتل ١٢ شخصا.", "en 21 people were killed.", "figure"),
    ("hi ५ करोड़ लोग बेरोजगार हैं.", "hi 5 लाख लोग बेरोजगार हैं.", "figure"),
    ("fr Ils touchent 900 euros par jour.", "en They get 900 euros a month.", "figure"),
    ("pt Mais de 60% votaram.", "en Less than 40% voted.", "figure"),
    ("ar أغلقت المدارس عام ٢٠١٩.", "en Schools closed in 2020.", "period"),
    ("de Am 3. Oktober 2020 wurde gewählt.", "fr On a voté le 3 novembre 2020.", "period"),
    ("es Francia prohibió la vacuna.", "en Germany banned the vaccine.", "place"),
    ("ar حظرت اليابان اللقاح.", "ar تم حظر اللقاح بالصين.", "place"),
    ("hi पाकिस्तान ने टीके पर रोक लगाई.", "pt O Brasil proibiu a vacina.", "place"),
    ("de Österreich verbietet die Impfung.", "en Australia bans the vaccine.", "place"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_another_spelling_or_notation_is_no_conflict(conflicts, one, other):
    assert conflicts(one, other) == conflicts(other, one) == []


@pytest.mark.parametrize(("one", "other", "aspect"), DIFFERENT)
def test_another_figure_year_or_country_is_a_conflict(conflicts, one, other, aspect):
    assert conflicts(one, other) == conflicts(other, one) == [aspect]


def test_a_claim_in_the_first_person_stays_with_its_speaker(conflicts):
    post, checked = "es Yo bajé los impuestos en Texas.", "en I cut taxes in Texas."
    assert conflicts(post, checked, claimant="Ann Lee", speaker="Bo Ruiz") == ["claimant"]
    assert conflicts(post, checked, claimant="Ann Lee", speaker="Ann Lee") == []
    assert conflicts(post, post, claimant="Ann Lee", speaker="Bo Ruiz") == ["claimant"]
    assert conflicts(post, post, claimant="Redes sociales") == []
