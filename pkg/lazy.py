from . import a
from .sub.deep import top