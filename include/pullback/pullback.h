// pullback: differentiable physics. This header brings in the whole public interface.
#ifndef PULLBACK_PULLBACK_H
#define PULLBACK_PULLBACK_H

#include "pullback/common.h"
#include "pullback/distance.h"
#include "pullback/extension.h"
#include "pullback/gradcheck.h"
#include "pullback/identify.h"
#include "pullback/jacobian.h"
#include "pullback/job.h"
#include "pullback/listener.h"
#include "pullback/model.h"
#include "pullback/optimize.h"
#include "pullback/report.h"
#include "pullback/rollout.h"
#include "pullback/sim.h"
#include "pullback/snapshot.h"
#include "pullback/surface.h"
#include "pullback/tape.h"

#endif
