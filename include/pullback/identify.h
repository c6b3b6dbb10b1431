#ifndef PULLBACK_IDENTIFY_H
#define PULLBACK_IDENTIFY_H

#include "pullback/job.h"

#endif
