#include "src/io/asset/heights.h"

#include <errno.h>
#include <png.h>
#include <setjmp.h>

#include "src/io/path.h"

enum { PNG_SIGNATURE = 8 };

static pb_status make_grid(const asset_file *file, uint32_t rows, uint32_t columns,
                           height_grid *grid)
{
    *grid = (height_grid){(int)rows, (int)columns,
                          ARENA_ARRAY(file->memory, double, (size_t)rows *columns)};
    return grid->heights ? PB_OK : error_no_memory(file->report->error);
}

static pb_status read_binary(const asset_file *file, height_grid *grid)
{
    TRY(asset_check_length(file, 8));
    const uint32_t rows = asset_integer(file, 0), columns = asset_integer(file, 4);
    if (rows > MOST_HEIGHTS_A_SIDE || columns > MOST_HEIGHTS_A_SIDE)
        return asset_error(file, "%s", "is neither a PNG image nor a binary height field");
    const size_t count = (size_t)rows * columns;
    TRY(asset_check_length(file, 8 + 4 * count));
    TRY(make_grid(file, rows, columns, grid));
    for (size_t i = 0; i < count; i++) grid->heights[i] = asset_float(file, 8 + 4 * i);
    return PB_OK;
}

typedef struct {
    const asset_file *file;
    size_t offset;
} png_source;

static void on_png_read(png_struct *png, png_byte *to, size_t length)
{
    png_source *source = png_get_io_ptr(png);
    if (length > source->file->contents.length - source->offset) png_error(png, "it is truncated");
    memcpy(to, source->file->contents.bytes + source->offset, length);
    source->offset += length;
}

static void on_png_error(png_struct *png, const char *message)
{
    const asset_file *file = png_get_error_ptr(png);
    (void)asset_error(file, "is not a readable PNG image: %s", message);
    png_longjmp(png, 1);
}

static void on_png_warning(png_struct *png, const char *message)
{
    (void)png, (void)message;
}

// As in MuJoCo, a height is the upper 8 bits of the first channel, with no gamma.
static pb_status decode_png(const asset_file *file, png_struct *png, png_info *info,
                            height_grid *grid)
{
    png_source source = {file, 0};
    errno = 0;
    if (setjmp(png_jmpbuf(png)))
        return errno == ENOMEM ? error_no_memory(file->report->error) : PB_ERROR_SCENE;
    png_set_read_fn(png, &source, on_png_read);
    png_set_user_limits(png, MOST_HEIGHTS_A_SIDE, MOST_HEIGHTS_A_SIDE);
    png_read_png(png, info, PNG_TRANSFORM_STRIP_16 | PNG_TRANSFORM_EXPAND, NULL);
    const uint32_t rows = png_get_image_height(png, info), columns = png_get_image_width(png, info);
    const size_t channels = png_get_channels(png, info);
    png_byte **lines = png_get_rows(png, info);
    TRY(make_grid(file, rows, columns, grid));
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            grid->heights[row * columns + column] = lines[rows - 1 - row][channels * column];
    return PB_OK;
}

static pb_status read_png(asset_file *file, height_grid *grid)
{
    png_struct *png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_png_error, on_png_warning);
    png_info *info = png ? png_create_info_struct(png) : NULL;
    const pb_status status =
        info ? decode_png(file, png, info, grid) : error_no_memory(file->report->error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

pb_status heights_read(asset_file *file, height_grid *grid)
{
    TRY(asset_read(file));
    const bool is_png = word_index("png", path_extension(file->path), true) == 0 ||
                        (file->contents.length >= PNG_SIGNATURE &&
                         !png_sig_cmp((const png_byte *)file->contents.bytes, 0, PNG_SIGNATURE));
    return is_png ? read_png(file, grid) : read_binary(file, grid);
}
