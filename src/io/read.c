#include "src/io/read.h"

#include "src/io/mjcf/document.h"
#include "src/io/mjcf/mjcf.h"
#include "src/io/urdf/urdf.h"

pb_status scene_read(const char *path, const pb_load_options *options, load_report *report,
                     scene_description *scene)
{
    arena scratch = {0};
    xml_element *root = NULL;
    pb_status status = document_read(&scratch, report, path, options->text, &root);
    const urdf_options robot = {options->floating, options->package_path};
    if (status == PB_OK && xml_is(root, "robot"))
        status = urdf_translate(&scratch, report, robot, &root);
    if (status == PB_OK) status = mjcf_read(&scratch, report, root, options, scene);
    arena_free(&scratch);
    return status;
}
