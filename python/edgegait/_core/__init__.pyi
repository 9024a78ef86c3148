from . import geometry as geometry
from . import methods as methods
from . import networks as networks
from . import recognition as recognition
from . import tracking as tracking
