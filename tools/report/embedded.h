// This folder's style sheets and scripts, which the build puts into the library.
#ifndef TOOLS_REPORT_EMBEDDED_H
#define TOOLS_REPORT_EMBEDDED_H

extern const char report_style[], report_script[];

#endif
