#include "src/io/read.h"

#include "src/io/mjcf/document.h"
#include "src/io/mjcf/mjcf.h"

pb_status scene_read(const char *path, const pb_load_options *options, load_report *report,
                     scene_description *scene)
{
    arena scratch = {0};
    xml_element *root = NULL;
    pb_load_options extended = *options;
    pb_status status = document_read(&scratch, report, path, &extended, &root);
    if (status == PB_OK) status = mjcf_read(&scratch, report, root, &extended, scene);
    arena_free(&scratch);
    return status;
}
