// The kinds of actuator element. Each is a way to set a general actuator's parameters, and leaves
// those that it does not speak of as the class had them.
#include "src/io/mjcf/reader.h"

static void set_kind(actuator_draft *draft, int dynamics, int gain, int bias)
{
    draft->dynamics = dynamics;
    draft->gain = gain;
    draft->bias = bias;
}

static void read_general(attributes *from, actuator_draft *draft)
{
    actuator_description *actuator = &draft->actuator;
    draft->dynamics =
        read_keyword(from, "dyntype", "none integrator filter filterexact muscle dcmotor pid user",
                     draft->dynamics);
    draft->gain =
        read_keyword(from, "gaintype", "fixed affine muscle dcmotor so3 pid user", draft->gain);
    draft->bias =
        read_keyword(from, "biastype", "none affine muscle dcmotor so3 user", draft->bias);
    read_numbers(from, "dynprm", 1, 10, actuator->dynprm);
    read_numbers(from, "gainprm", 1, 10, actuator->gainprm);
    read_numbers(from, "biasprm", 1, 10, actuator->biasprm);
    read_boolean(from, "actearly", &actuator->actearly);
    read_integer(from, "actdim", &draft->activation_count);
    read_limit(from, "actlimited", "actrange", &draft->act);
    pass_over(from, "input velrange ffrange"); // of kinds that are refused
}

static void read_motor(attributes *from, actuator_draft *draft)
{
    (void)from;
    draft->actuator.gainprm[0] = 1;
    set_kind(draft, DYNAMICS_NONE, GAIN_FIXED, BIAS_NONE);
}

// force = kp (target - length) - kv velocity
static void read_servo(attributes *from, actuator_draft *draft, const char *range,
                       const limit_draft *target)
{
    actuator_description *actuator = &draft->actuator;
    read_number(from, "kp", &actuator->gainprm[0]);
    actuator->biasprm[1] = -actuator->gainprm[0];
    double kv;
    const bool has_kv = read_amount(from, "kv", &kv);
    if (has_kv) actuator->biasprm[2] = -kv;
    if (read_amount(from, "dampratio", &actuator->biasprm[2]) && has_kv)
        attributes_fail(from, "only one of kv and dampratio may be given");
    read_number(from, "inheritrange", &draft->inheritrange);
    if (draft->inheritrange > 0 && any_nonzero(target->range, 2))
        attributes_fail(from, "only one of %s and inheritrange may be given", range);
}

static void read_position(attributes *from, actuator_draft *draft)
{
    read_servo(from, draft, "ctrlrange", &draft->ctrl);
    double *timeconst = &draft->actuator.dynprm[0];
    if (read_amount(from, "timeconst", timeconst))
        draft->dynamics = *timeconst > 0 ? DYNAMICS_FILTER_EXACT : DYNAMICS_NONE;
    set_kind(draft, draft->dynamics, GAIN_FIXED, BIAS_AFFINE);
}

static void read_intvelocity(attributes *from, actuator_draft *draft)
{
    read_limit(from, "actlimited", "actrange", &draft->act);
    read_servo(from, draft, "actrange", &draft->act);
    set_kind(draft, DYNAMICS_INTEGRATOR, GAIN_FIXED, BIAS_AFFINE);
}

// force = kv (ctrl - velocity)
static void read_velocity(attributes *from, actuator_draft *draft)
{
    actuator_description *actuator = &draft->actuator;
    read_number(from, "kv", &actuator->gainprm[0]);
    memset(actuator->biasprm, 0, sizeof actuator->biasprm);
    actuator->biasprm[2] = -actuator->gainprm[0];
    set_kind(draft, DYNAMICS_NONE, GAIN_FIXED, BIAS_AFFINE);
}

// force = -kv velocity ctrl
static void read_damper(attributes *from, actuator_draft *draft)
{
    actuator_description *actuator = &draft->actuator;
    double kv = -actuator->gainprm[2];
    read_number(from, "kv", &kv);
    if (kv < 0) attributes_fail(from, "kv is negative");
    if (draft->ctrl.range[0] < 0) attributes_fail(from, "a damper's ctrlrange may not be negative");
    memset(actuator->gainprm, 0, sizeof actuator->gainprm);
    actuator->gainprm[2] = -kv;
    draft->ctrl.limited = CHOICE_TRUE;
    set_kind(draft, DYNAMICS_NONE, GAIN_AFFINE, BIAS_NONE);
}

// force = area pressure + bias, where the pressure follows ctrl
static void read_cylinder(attributes *from, actuator_draft *draft)
{
    actuator_description *actuator = &draft->actuator;
    read_amount(from, "timeconst", &actuator->dynprm[0]);
    read_number(from, "area", &actuator->gainprm[0]);
    double diameter;
    if (read_amount(from, "diameter", &diameter))
        actuator->gainprm[0] = PI / 4 * diameter * diameter;
    read_numbers(from, "bias", 3, 3, actuator->biasprm);
    set_kind(draft, DYNAMICS_FILTER, GAIN_FIXED, BIAS_AFFINE);
}

// In a class, such an element still sets the ranges and gear that the other kinds inherit.
static void read_unsupported(attributes *from, actuator_draft *draft)
{
    for (int i = 0; i < from->element->attribute_count; i++)
        pass_over(from, from->element->attributes[i].name);
    set_kind(draft, DYNAMICS_NONE, GAIN_AFFINE + 1, BIAS_NONE);
}

void read_actuator_draft(attributes *from, actuator_draft *draft)
{
    read_numbers(from, "gear", 1, 6, draft->actuator.gear);
    read_limit(from, "ctrllimited", "ctrlrange", &draft->ctrl);
    read_limit(from, "forcelimited", "forcerange", &draft->force);
    read_integer(from, "group", &draft->group);
    read_amount(from, "armature", &draft->armature);
    read_numbers(from, "damping", 1, POLYNOMIAL_TERMS, draft->damping);
    read_amount(from, "delay", &draft->delay);
    pass_over(from, "user lengthrange cranklength nsample interp");
    // In the order of ACTUATOR_TAGS.
    static void (*const readers[])(attributes *, actuator_draft *) = {
        read_general,     read_motor,  read_position, read_velocity,
        read_intvelocity, read_damper, read_cylinder};
    const int kind = word_index(ACTUATOR_TAGS, from->element->tag, false);
    (kind >= 0 ? readers[kind] : read_unsupported)(from, draft);
}
