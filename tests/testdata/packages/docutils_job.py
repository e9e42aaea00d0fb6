from docutils.core import publish_string

SOURCE = """
Field notes
===========

.. contents::

Kraits
------

A *krait* is **nocturnal** [#]_; see `Habits`_ and :math:`x^2`.

======= ======
Species Length
======= ======
Banded  1.8 m
Common  0.9 m
======= ======

Habits
------

1. Hides by day
2. Hunts «other snakes»

.. code:: python

   def hunt(prey): return f"{prey!r}"

.. warning:: An `unfinished reference_

.. [#] Mostly.
"""

for writer in "html5", "latex", "manpage", "xml":
    print(publish_string(SOURCE, writer=writer, settings_overrides={"output_encoding": "unicode", "warning_stream": False}))
