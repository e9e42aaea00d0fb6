import yaml

SOURCE = """
defaults: &defaults {retries: 3, ratio: 1.5e+3, secret: !!binary aGk=}
services:
  - <<: *defaults
    name: "café \\u2615"
    since: 2024-02-29T12:30:00+02:00
    notes: >
      folded
      text
    tags: !!set {a}
---
[0x1f, ~, yes, .inf]
"""

documents = list(yaml.safe_load_all(SOURCE))
print(documents)
print(yaml.safe_dump_all(documents, allow_unicode=True), yaml.dump({"point": (1, 2j)}))
try:
    yaml.safe_load("a: [1, 2\nb: 3")
except yaml.YAMLError as error:
    print(error)
