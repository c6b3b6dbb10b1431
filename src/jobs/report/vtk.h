#ifndef JOBS_REPORT_VTK_H
#define JOBS_REPORT_VTK_H

#include "pullback/report.h"
#include "src/io/trajectory.h"

// Each moment's grid gets these fields too, as field data. The layout must outlive the series.
void vtk_include_fields(pb_vtk *vtk, trajectory_layout layout);

#endif
