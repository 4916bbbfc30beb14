"""The kinds of column that generated tables hold, and which kinds go together in a table.

A kind has several headers and several spellings. A column keeps to one of each, as a table from one source does.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from faker import Faker

Spelling = Callable[[Faker], object]


@dataclass(frozen=True)
class Kind:
    headers: list[str]
    spellings: tuple[Spelling, ...]


def kind(headers: str, *spellings: Spelling) -> Kind:
    return Kind(headers.split("|"), spellings)


def one_of(words: str) -> Spelling:
    return lambda fake: fake.random.choice(words.split("|"))


def number(form: str, low: float, high: float) -> Spelling:
    return lambda fake: form.format(low * (high / low) ** fake.random.random())


def code(form: str) -> Spelling:
    return lambda fake: fake.bothify(form).upper()


def moment(form: str) -> Spelling:
    return lambda fake: (datetime(1995, 1, 1) + fake.random.random() * timedelta(days=11_000)).strftime(form)


def phrase(*parts: str) -> Spelling:
    return lambda fake: " ".join(fake.random.choice(part.split("|")) for part in parts).strip()


def parsed(template: str) -> Spelling:
    return lambda fake: fake.parse(template)


GOODS = "Kettle|Desk Lamp|Backpack|Headphones|Frying Pan|Office Chair|Rain Jacket|Keyboard|Blender|Tent|Monitor|Drill"
DISHES = "Curry|Soup|Salad|Pie|Risotto|Stew|Tacos|Pancakes|Noodles|Casserole|Muffins|Burger"
FOODS = "Chicken|Mushroom|Lentil|Pumpkin|Salmon|Tomato|Spinach|Beef|Apple|Chickpea|Potato|Lemon"

KINDS = {
    "full name": kind(
        "name|full_name|Contact|customer|Author",
        parsed("{{name}}"),
        parsed("{{first_name}} {{last_name}}"),
        parsed("{{last_name}}, {{first_name}}"),
    ),
    "first name": kind("first_name|First|given name|fname", parsed("{{first_name}}"), lambda f: f.first_name().upper()),
    "last name": kind("last_name|Surname|family name|lname", parsed("{{last_name}}"), lambda f: f.last_name().upper()),
    "email": kind("email|E-mail|contact_email|mail", parsed("{{free_email}}"), parsed("{{company_email}}")),
    "phone": kind(
        "phone|Tel|mobile|Phone number", parsed("{{phone_number}}"), code("(%##) %##-####"), code("+%# %## ### ####")
    ),
    "gender": kind("gender|Sex", one_of("F|M"), one_of("female|male"), one_of("Female|Male|Other")),
    "age": kind("age|Age (years)|age_yrs", number("{:.0f}", 18, 90)),
    "job": kind("job|Title|occupation|Position", parsed("{{job}}")),
    "street": kind(
        "address|Street|addr1|street_address", parsed("{{street_address}}"), parsed("{{street_name}} {{random_digit}}")
    ),
    "city": kind(
        "city|Town|locality|location",
        parsed("{{city}}"),
        one_of("Berlin|Hamburg|München|Köln|Frankfurt|Stuttgart|Düsseldorf|Leipzig|Dresden|Bremen|Hannover|Nürnberg"),
        one_of("Chicago|Houston|Phoenix|San Diego|Dallas|Seattle|Denver|Boston|Portland|Atlanta|Miami|Los Angeles"),
        one_of("London|Leeds|Glasgow|Bristol|Liverpool|Manchester|Sheffield|Cardiff|Belfast|Oxford|Edinburgh|York"),
    ),
    "state": kind("state|Region|st|province", parsed("{{administrative_unit}}"), lambda f: f.bothify("??").upper()),
    "postcode": kind("zip|Postcode|postal_code|ZIP code", code("#####"), code("#####-####"), code("??% #??")),
    "country": kind("country|Nation|country_name", parsed("{{country}}"), parsed("{{country_code}}")),
    "coordinate": kind("lat|Latitude|lon|lng", parsed("{{latitude}}"), number("{:.5f}", 30, 60)),
    "company": kind("company|Supplier|employer|name|vendor", parsed("{{company}}")),
    "website": kind("url|Website|link|homepage", parsed("{{url}}"), parsed("{{uri}}")),
    "image": kind("image|Photo|thumbnail", parsed("{{url}}img/{{slug}}.jpg"), parsed("{{url}}media/{{ean8}}.png")),
    "date": kind("date|Created|dob|order_date|Start", moment("%Y-%m-%d"), moment("%m/%d/%Y"), moment("%d %b %Y")),
    "timestamp": kind("timestamp|updated_at|Logged", moment("%Y-%m-%dT%H:%M:%SZ"), moment("%Y-%m-%d %H:%M:%S")),
    "time": kind("time|Opens|start_time", moment("%H:%M"), moment("%I:%M %p"), moment("%H:00:00")),
    "year": kind("year|Founded|yr|Released", number("{:.0f}", 1950, 2024), number("{:.0f}", 2005, 2024)),
    "weekday": kind("day|Weekday|day_of_week", moment("%A"), moment("%a")),
    "duration": kind("duration|Length|total_time", number("PT{:.0f}M", 5, 150), number("{:.0f} min", 5, 150)),
    "price": kind(
        "price|Amount|unit_price|Total|cost",
        number("{:.2f}", 2, 900),
        number("${:,.2f}", 5, 3000),
        number("{:.0f}.99", 3, 200),
        number("{:.2f} EUR", 2, 500),
    ),
    "currency": kind("currency|ccy|Currency code", one_of("USD|EUR|GBP|CAD|JPY"), one_of("USD"), one_of("EUR|CHF")),
    "quantity": kind("qty|Quantity|units|count", number("{:.0f}", 1, 12), number("{:.0f}", 1, 40)),
    "percentage": kind("discount|Share|pct|rate", number("{:.0f}%", 2, 60), number("{:.1f} %", 1, 99)),
    "weight": kind(
        "weight|Net weight|mass", number("{:.1f} kg", 0.2, 40), number("{:.0f} g", 20, 900), number("{:.2f} lbs", 1, 50)
    ),
    "rating": kind("rating|Stars|score", number("{:.1f}", 2.5, 5), number("{:.1f}/5", 2.5, 5)),
    "product": kind(
        "product|Item|name|Title",
        phrase("Compact|Classic|Pro|Deluxe|Travel|Eco", "Steel|Wireless|Bamboo|Black|Folding", GOODS),
        phrase(GOODS, "XL|2000|Mini|Set of 2|Mk II|- Blue"),
    ),
    "product code": kind("sku|Item no|product_code|Ref", code("???-#####"), code("??####?"), code("SKU######")),
    "barcode": kind("ean|Barcode|gtin", parsed("{{ean13}}")),
    "colour": kind("color|Colour|shade", parsed("{{color_name}}"), parsed("{{safe_color_name}}")),
    "status": kind(
        "status|State|order_status",
        one_of("shipped|pending|cancelled|delivered|returned"),
        one_of("Open|Pending|Closed|Cancelled"),
    ),
    "payment method": kind(
        "payment|Paid by|method", one_of("Cash|Credit card|PayPal|Bank transfer"), one_of("visa|mastercard|cash|amex")
    ),
    "bank account": kind("iban|Account|bank_account", parsed("{{iban}}")),
    "yes or no": kind("active|In stock|subscribed|Paid", one_of("yes|no"), one_of("True|False"), one_of("Y|N")),
    "language": kind("language|Lang|spoken", parsed("{{language_name}}"), one_of("English|French|German|Spanish")),
    "ip address": kind("ip|Client IP|host", parsed("{{ipv4}}")),
    "uuid": kind("id|uuid|Session|request_id", parsed("{{uuid4}}")),
    "user name": kind("user|Login|username", parsed("{{user_name}}")),
    "browser": kind("user_agent|Browser|agent", parsed("{{chrome}}"), parsed("{{firefox}}")),
    "file": kind("file|Attachment|path", parsed("{{file_name}}"), parsed("{{file_path}}")),
    "note": kind("notes|Comment|description", parsed("{{sentence}}"), parsed("{{paragraph}}")),
    "review": kind(
        "review|Feedback|comment",
        phrase(
            "Loved it.|Not what I expected.|Great value!|Would not buy again.|Five stars.|Pretty good overall.",
            "The staff were friendly|Delivery took ages|The quality is excellent|It broke in a week|My kids enjoy it",
            "and I would recommend it.|but the price is steep.|so I asked for a refund.|and we will be back.",
        ),
    ),
    "dish": kind("recipe|Dish|name", phrase("Easy|Spicy|Creamy|Roasted|Vegan|Quick|", FOODS, DISHES)),
    "calories": kind("calories|Energy|kcal", number("{:.0f} kcal", 80, 900), number("{:.0f} calories", 80, 900)),
    "genre": kind("genre|Category|style", one_of("Drama|Comedy|Thriller|Horror|Romance|Documentary|Action|Fantasy")),
    "film": kind(
        "title|Film|name",
        phrase(
            "The Last|A Quiet|Return of the|Beyond the|The Secret|Night of the|My Little|Lost",
            "Kingdom|Summer|Stranger|River|Witness|Empire|Garden|Storm|Promise|Hunter",
            "|||II|Returns",
        ),
    ),
}

THEMES = {
    "customers": "full name|email|phone|street|city|state|postcode|country|date|yes or no|note",
    "staff": "first name|last name|gender|age|job|email|phone|date|city|language|bank account",
    "orders": "uuid|full name|product|product code|quantity|price|currency|percentage|status|payment method|date",
    "products": "product|product code|barcode|colour|weight|price|rating|image|company|yes or no|review",
    "suppliers": "company|website|phone|street|city|postcode|country|year|bank account|currency",
    "shops": "company|street|city|state|coordinate|weekday|time|rating|review|phone",
    "visits": "uuid|timestamp|ip address|user name|browser|website|file|country",
    "recipes": "dish|duration|calories|rating|image|full name|review|date",
    "films": "film|year|genre|duration|language|rating|full name|country",
}
