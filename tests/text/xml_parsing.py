import pyexpat

from support import raises

HANDLERS = [name for name in dir(pyexpat.XMLParserType) if name.endswith("Handler") and name != "DefaultHandler"]


def events(pieces, **options):
    parser, seen = pyexpat.ParserCreate(**options), []

    def record(name, *args):
        if name == "CharacterData" and seen[-1][0] == name:
            args = (seen.pop()[1] + args[0],)
        seen.append((name, *args))
        return 1

    for name in HANDLERS:
        setattr(parser, name, lambda *args, name=name.removesuffix("Handler"): record(name, *args))
    parser.SetReparseDeferralEnabled(False)
    for piece in pieces:
        parser.Parse(piece)
    parser.Parse(b"", True)
    return seen


document = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE r [<!ELEMENT r (a | b+)*><!ATTLIST r id ID #IMPLIED lang CDATA "fr"><!ENTITY e "<a>&#233;</a>">]>
<r xmlns:p="urn:p" id=" x  y " p:q="1\t&lt;">é\r\n&e;]<![CDATA[<&]]><!--c--><?t d?><p:b/></r>"""
for encoding in "utf-8", "utf-16", "cp1252":
    expected = [
        ("XmlDecl", "1.0", encoding, -1),
        ("StartDoctypeDecl", "r", None, None, 1),
        ("ElementDecl", "r", (5, 2, None, ((4, 0, "a", ()), (4, 3, "b", ())))),
        ("AttlistDecl", "r", "id", "ID", None, 0),
        ("AttlistDecl", "r", "lang", "CDATA", "fr", 0),
        ("EntityDecl", "e", 0, "<a>é</a>", None, None, None, None),
        ("EndDoctypeDecl",),
        ("StartNamespaceDecl", "p", "urn:p"),
        ("StartElement", "r", {"id": "x y", "urn:p q": "1 <", "lang": "fr"}),
        ("CharacterData", "é\n"),
        ("StartElement", "a", {}),
        ("CharacterData", "é"),
        ("EndElement", "a"),
        ("CharacterData", "]"),
        ("StartCdataSection",),
        ("CharacterData", "<&"),
        ("EndCdataSection",),
        ("Comment", "c"),
        ("ProcessingInstruction", "t", "d"),
        ("StartElement", "urn:p b", {}),
        ("EndElement", "urn:p b"),
        ("EndElement", "r"),
        ("EndNamespaceDecl", "p"),
    ]
    data = document.format(encoding).encode(encoding)
    assert events([data], namespace_separator=" ") == expected
    assert events([bytes([byte]) for byte in data], namespace_separator=" ") == expected

for source, message in [
    ("<a>é", "no element found: line 1, column 4"),
    ("<a>\r\n<b", "unclosed token: line 2, column 0"),
    ("<a></b>", "mismatched tag: line 1, column 5"),
    ("<a/><b/>", "junk after document element: line 1, column 4"),
    ("<a x='1' x='2'/>", "duplicate attribute: line 1, column 9"),
    ("<a>]]></a>", "not well-formed (invalid token): line 1, column 5"),
    ("<a>&u;</a>", "undefined entity: line 1, column 3"),
    ("<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", "recursive entity reference: line 1, column 35"),
    ("<!DOCTYPE a [<!ENTITY e '<b>'>]><a>&e;</a>", "asynchronous entity: line 1, column 35"),
]:
    with raises(pyexpat.ExpatError, message):
        events([source])

parser = pyexpat.ParserCreate()
parser.SetBillionLaughsAttackProtectionActivationThreshold(10_000)
levels = "".join(f"<!ENTITY e{i + 1} '{f'&e{i};' * 10}'>" for i in range(6))
with raises(pyexpat.ExpatError) as caught:
    parser.Parse(f"<!DOCTYPE a [<!ENTITY e0 'x'>{levels}]><a>&e6;</a>", True)
assert caught.exception.code == pyexpat.errors.codes[pyexpat.errors.XML_ERROR_AMPLIFICATION_LIMIT_BREACH]

parser, texts = pyexpat.ParserCreate(), []
parser.SetParamEntityParsing(pyexpat.XML_PARAM_ENTITY_PARSING_ALWAYS)
subset = "<!ENTITY % on 'INCLUDE'><![IGNORE[<!ENTITY e 'no'>]]><![%on;[<!ENTITY e 'from the DTD'>]]>"
parser.ExternalEntityRefHandler = lambda context, *ids: parser.ExternalEntityParserCreate(context).Parse(subset, True)
parser.CharacterDataHandler = texts.append
parser.Parse("<!DOCTYPE a SYSTEM 'a.dtd'><a>&e;</a>", True)
assert texts == ["from the DTD"]
