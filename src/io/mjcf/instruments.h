// The sensors that have fields of their own, and what their readers share.
#ifndef IO_MJCF_INSTRUMENTS_H
#define IO_MJCF_INSTRUMENTS_H

#include "src/io/mjcf/reader.h"

// X(tag, the field that is its reading)
#define INSTRUMENTS(X) \
    X(temperature, reading) X(pad, displacement) X(lidar, distance) X(depth, depth)
#define INSTRUMENT_TAG(tag, field) " " #tag
#define INSTRUMENT_TAGS (&INSTRUMENTS(INSTRUMENT_TAG)[1])

// The index that the names of sensors give to these.
enum { HAS_OWN_FIELDS = -2 };

pb_status read_instrument(mjcf_reader *reader, const xml_element *element);

// Each has the element's name in `where` already.
pb_status read_temperature_grid(mjcf_reader *reader, attributes *from, origin where);
pb_status read_pad(mjcf_reader *reader, attributes *from, origin where);
pb_status read_scanner(mjcf_reader *reader, attributes *from, origin where);

// Before simplify().
pb_status read_thermal(mjcf_reader *reader);

// After it.
void renumber_instruments(mjcf_reader *reader);
void renumber_object(const rigid_description *rigid, sensor_object *object);

// Before the ghost is read, and after all are.
bool is_ghost_scanned(const mjcf_reader *reader, const char *name);
pb_status find_scanned_ghosts(mjcf_reader *reader);

pb_status read_signals(mjcf_reader *reader);

// The body, geom or site that the attribute of that name gives; OBJECT_NONE if there is none.
sensor_object read_named_object(const mjcf_reader *reader, attributes *from, object_type type);

// Replaces the values that the element gives.
void read_properties(attributes *from, const property_info *infos, int count, double *values);

// One number for each of `count` things, from that many or one; NULL if the attribute is absent.
double *read_number_for_each(const mjcf_reader *reader, attributes *from, const char *name,
                             int count, const char *things);

// Three numbers each, in the description's memory. Returns how many there are.
int read_triples(const mjcf_reader *reader, attributes *from, const char *name, double **values);

// From 1 up, and at most `most` in their product. Returns that, or 0 if they are absent or wrong.
int read_counts(attributes *from, const char *name, int rank, int most, int *counts);

#endif
