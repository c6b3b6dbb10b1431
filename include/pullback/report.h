#ifndef PULLBACK_REPORT_H
#define PULLBACK_REPORT_H

#include "pullback/job.h"

#endif
