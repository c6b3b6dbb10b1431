// Finds the entries that signals name, among the fields that a model has so far.
#ifndef IO_SIGNAL_SOURCES_H
#define IO_SIGNAL_SOURCES_H

#include "src/engine/create.h"

source_finder find_signal_sources;

#endif
