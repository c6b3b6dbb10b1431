#ifndef PULLBACK_OPTIMIZE_H
#define PULLBACK_OPTIMIZE_H

#include "pullback/job.h"

#endif
