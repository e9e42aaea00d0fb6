"""Counts words with PySpark, using the Python that runs this file as both driver and worker.

docs/threads.md says how to install PySpark. With no argument, this counts the words of a rhyme.
"""

import os
import sys

from pyspark import SparkConf, SparkContext

RHYME = [
    "Betty Botter bought some butter",
    "but she said the butter is bitter",
    "if I put it in my batter",
    "it will make my batter bitter",
    "but a bit of better butter",
    "will make my batter better",
]


def main(path: str | None = None) -> None:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    conf = SparkConf().setMaster("local[2]").setAppName("word count")
    conf.set("spark.python.use.daemon", "false")  # the daemon makes workers by forking
    conf.set("spark.ui.enabled", "false")
    with SparkContext(conf=conf) as spark:
        lines = spark.textFile(path, 2) if path else spark.parallelize(RHYME, 2)
        counts = (
            lines.flatMap(lambda line: line.lower().split())
            .map(lambda word: (word, 1))
            .reduceByKey(lambda a, b: a + b, numPartitions=2)
        )
        for word, count in counts.takeOrdered(8, key=lambda pair: (-pair[1], pair[0])):
            print(count, word)


if __name__ == "__main__":
    main(*sys.argv[1:])
