// Touch sensors, and contact sensors: the contacts that match two objects, listed or summed.
#ifndef SENSORS_CONTACTS_H
#define SENSORS_CONTACTS_H

#include "src/sensors/frame.h"

// Whether a touch sensor counts contact k: it presses on the site's body, and its point is in the
// site's zone or sees that zone along the normal, outwards from the body.
bool touch_counts(const sensed_scene *scene, const collider *zone, int body, int k);

typedef struct {
    int contact;
    double sign; // -1 where the sensor's first object is the contact's second
    double rank; // the reduction's order, least first
} contact_match;

typedef struct {
    contact_match *items;
    int count;
} match_list;

// The sensor's slots take the first of these. The list is in the scene's scratch arena.
match_list contact_matches(const sensed_scene *scene, const sensor_description *sensor);

// Seen from the other side, the normal and the first tangent turn over, and so does the load.
static inline vec3 load_signs(contact_match match)
{
    return vec3_make(1, 1, match.sign);
}

// The sum of the loads on the second object in world axes, about the mean of the points, which
// weighs each by the norm of its force.
typedef struct {
    spatial load;
    vec3 position;
    double weight;
} net_contact;

net_contact net_contact_of(const sensed_scene *scene, match_list matches);

sensor_reader touch_sensor_read, contact_sensor_read;

#endif
