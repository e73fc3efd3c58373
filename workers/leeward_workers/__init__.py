"""Workers: they claim cameras, analyse them and publish the results."""
