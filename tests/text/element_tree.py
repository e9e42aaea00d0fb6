import _elementtree
import copy
import io
import pickle
import xml.etree.ElementTree as ET

from support import raises

assert ET.Element is _elementtree.Element and ET.XMLParser is _elementtree.XMLParser

root = ET.fromstring('<a xmlns:n="urn:n" k="v">one &amp; <n:b n:k="w">two</n:b>three<!--x--><c/><c>é</c></a>')
assert [e.tag for e in root.iter()] == ["a", "{urn:n}b", "c", "c"] and root[0].items() == [("{urn:n}k", "w")]
assert list(root.itertext()) == ["one & ", "two", "three", "é"] and list(root[0].itertext()) == ["two"]
assert root.findall("c") == root[1:] == root.findall("./c") and root.find("n:b", {"n": "urn:n"}) is root[0] is root.find("{*}b")
assert (root.findtext("c"), root.findtext("missing", 7), root.get("k"), root.get("z", 1)) == ("", 7, "v", 1)
for twin in copy.deepcopy(root), pickle.loads(pickle.dumps(root)):
    assert ET.tostring(twin) == ET.tostring(root) and twin[0] is not root[0]
assert copy.copy(root)[0] is root[0]

attributes = {"x": "1"}
child = ET.SubElement(root, "d", attributes, y="2")
assert child.attrib == {"x": "1", "y": "2"} and attributes == {"x": "1"} and root[-1] is child
root.insert(0, child)
root.remove(child)
del root[1:3]
assert list(root) == [root[0], child]
with raises(TypeError, 'expected an Element, not "int"'):
    root[:] = [1]
with raises(IndexError, "child index out of range"):
    root[2]

events = ET.iterparse(io.BytesIO(b'<a xmlns="u"><?p q?><b/></a>'), ["start-ns", "start", "pi", "end"])
assert [event for event, _ in events] == ["start-ns", "start", "pi", "start", "end", "end"]
parser = ET.XMLParser(target=ET.TreeBuilder(insert_comments=True))
parser.entity["e"] = "!"
parser.feed('<!DOCTYPE a SYSTEM "s"><a>x&e;<!--c-->y</a>')
assert ET.tostring(parser.close()) == b"<a>x!<!--c-->y</a>"
with raises(ET.ParseError, "mismatched tag: line 1, column 8") as caught:
    ET.fromstring("<a><b></a>")
assert (caught.exception.code, caught.exception.position) == (7, (1, 8))

laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
for use in "<a>&e12;</a>", '<a b="&e12;"/>':
    with raises(ET.ParseError) as caught:
        ET.fromstring(f'<!DOCTYPE a [<!ENTITY e0 "{"ha" * 500}">{laughs}]>{use}')
    assert "limit on input amplification" in str(caught.exception)

# An iterator visits what is added to the element that it has just given.
root = ET.fromstring("<a>1<a>2</a>3</a>")
for count, element in enumerate(root.iter("a")):
    if 0 < count < 8:
        ET.SubElement(element, "a").tail = "4"
assert count == 8 and "".join(root.itertext()) == "12" + "4" * 7 + "3" and list(root) == root.findall("a") == [root[0]]
