// The programs of the WebGL painter. Positions are relative to the camera's target, so that they
// keep their precision far from the origin.

const SHADER_HEAD = `#version 300 es
precision highp float;
precision highp sampler2DShadow;
`;

const PLACING_SHADER = `
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 paint;
uniform mat4 view;
uniform mat3 axes;
uniform vec3 position, scale;
uniform float pointSize;
out vec3 local, world, facing;
out vec4 ownColor;
invariant gl_Position;

void main() {
  local = point * scale;
  world = position + axes * local;
  facing = axes * (normal * scale.yzx * scale.zxy);
  ownColor = paint;
  gl_Position = view * vec4(world, 1);
  gl_PointSize = pointSize;
}`;

const DEPTH_SHADER = `
out vec4 pixel;
void main() { pixel = vec4(0); }`;

const DOT_SHADER = `
uniform vec4 color;
out vec4 pixel;
void main() {
  pixel = vec4(color.rgb, color.a * (1. - smoothstep(.3, .5, length(gl_PointCoord - .5))));
}`;

const GHOST_SHADER = `
in vec3 world, facing;
uniform vec3 eye, light;
uniform vec4 color;
out vec4 pixel;
void main() {
  vec3 n = normalize(facing);
  float edge = 1. - abs(dot(n, normalize(eye - world)));
  pixel = vec4(color.rgb * (.85 + .15 * dot(n, light)), color.a + .5 * edge * edge);
}`;

// The share of the light that reaches a point, from taps on a spiral in the shadow map.
const SHADOW_SOURCE = `
uniform sampler2DShadow shadows;
uniform mat4 lightView;
uniform float texel; // of the shadow map [m]

float lit(vec3 at, vec3 n) {
  vec3 seen = (lightView * vec4(at + 4. * texel * n, 1)).xyz;
  float beyond = smoothstep(.85, 1., max(abs(seen.x), abs(seen.y)));
  if (beyond == 1. || abs(seen.z) > 1.) return 1.;
  float sum = 0.;
  for (float k = .5; k < 12.; k++) {
    vec2 offset = 3. * sqrt(k / 12.) * vec2(cos(2.4 * k), sin(2.4 * k)) / vec2(textureSize(shadows, 0));
    sum += textureLod(shadows, seen * .5 + .5 + vec3(offset, -1e-4), 0.);
  }
  return mix(sum / 12., 1., beyond);
}`;

// Squares and their edges, each averaged over the pixel so that they do not flicker far away.
const GROUND_SOURCE = `
uniform float cell;
uniform vec2 groundShift;

float squares(vec2 at) {
  vec2 width = fwidth(at) + 1e-6;
  vec2 wave = 2. * (abs(fract((at - .5 * width) / 2.) - .5) - abs(fract((at + .5 * width) / 2.) - .5)) / width;
  return wave.x * wave.y;
}

float edges(vec2 at) {
  vec2 width = fwidth(at) + 1e-6;
  vec2 line = (1. - min(abs(fract(at + .5) - .5) / width, 1.)) * (1. - smoothstep(.03, .3, width));
  return max(line.x, line.y);
}`;

const SHADING_SOURCE = `
uniform vec3 eye, light;

vec3 shade(vec3 base, vec3 world, vec3 n, float sun) {
  vec3 toEye = normalize(eye - world);
  vec3 around = mix(vec3(.2, .19, .19), vec3(.4, .43, .48), .5 + .5 * n.z);
  vec3 falling = around + .2 * max(dot(n, toEye), 0.) + sun * max(dot(n, light), 0.) * vec3(.7, .66, .58);
  float shine = sun * .16 * pow(max(dot(n, normalize(light + toEye)), 0.), 40.);
  float rim = .07 * pow(1. - clamp(dot(n, toEye), 0., 1.), 3.);
  vec3 linear = (.008 + pow(base, vec3(2.2))) * falling + shine + rim;
  return pow(linear / pow(1. + linear * linear * linear * linear, vec3(.25)), vec3(1. / 2.2));
}`;

const PATTERNS = { none: 0, spin: 1, terrain: 2, ground: 3, grid: 4 };

const SOLID_SHADER = `${SHADOW_SOURCE}${SHADING_SOURCE}${GROUND_SOURCE}
in vec3 local, world, facing;
in vec4 ownColor;
uniform vec3 sky, ground;
uniform vec4 color;
uniform float keepsColors, pattern;
out vec4 pixel;

void main() {
  vec2 onGround = (local.xy + groundShift) / cell;
  float tile = squares(onGround), edge = edges(onGround);
  vec3 n = normalize(facing + 1e-30) * (gl_FrontFacing ? 1. : -1.);
  float sun = lit(world, n);
  vec3 base = mix(color.rgb, ownColor.rgb, ownColor.a * keepsColors);
  if (pattern == ${PATTERNS.spin}.) base = mix(base, vec3(1), .3 * step(0., local.x * local.y * local.z));
  if (pattern == ${PATTERNS.terrain}.) base *= 1. + .035 * tile;
  pixel = vec4(shade(base, world, n, sun), color.a);
  if (pattern < ${PATTERNS.ground}.) return;

  vec3 ink = vec3(step(sky.g, .5));
  vec3 floored = pattern == ${PATTERNS.grid}. ? mix(sky, ink, .11 * edge) : mix(ground, ink, .022 * tile + .04 * edge);
  floored *= mix(mix(vec3(.72, .74, .79), vec3(.55), ink), vec3(1), sun);
  pixel = vec4(mix(sky, floored, exp(-.35 * dot(world, world) / dot(eye, eye))), 1);
}`;

// A particle is one point, as wide as its ball looks. `zoom` is in pixels for a length over w.
const PARTICLE_PLACING_SHADER = `
layout(location = 0) in vec4 point;
uniform mat4 view;
uniform mat3 ramp;
uniform vec3 position;
uniform vec4 color;
uniform float radius, zoom, isShaded;
flat out vec3 center, base;
flat out float pixels;

void main() {
  center = position + point.xyz;
  float shade = 2. * point.w;
  base = mix(color.rgb, mix(mix(ramp[0], ramp[1], min(shade, 1.)), ramp[2], max(shade - 1., 0.)), isShaded);
  gl_Position = view * vec4(center, 1);
  gl_PointSize = pixels = max(2. * radius * zoom / gl_Position.w, 1.5);
}`;

const DISC_SOURCE = `
flat in vec3 center, base;
flat in float pixels;
out vec4 pixel;

vec2 onDisc() {
  vec2 at = (2. * gl_PointCoord - 1.) * vec2(1, -1);
  if (dot(at, at) > 1.) discard;
  return at;
}

float cover(vec2 at) { return clamp(.5 * pixels * (1. - length(at)) + .5, 0., 1.); }`;

const DISC_SHADER = `${DISC_SOURCE}
uniform vec4 color;
void main() { pixel = vec4(base, color.a * cover(onDisc())); }`;

const BALL_SHADER = `${SHADOW_SOURCE}${SHADING_SOURCE}${DISC_SOURCE}
uniform mat4 view;
uniform vec3 up;
uniform float radius;
uniform vec4 color;

void main() {
  vec2 at = onDisc();
  vec3 back = normalize(eye - center), right = normalize(cross(up, back));
  vec3 n = mat3(right, cross(back, right), back) * vec3(at, sqrt(1. - dot(at, at)));
  vec3 world = center + radius * n;
  vec4 seen = view * vec4(world, 1);
  gl_FragDepth = .5 + .5 * seen.z / seen.w;
  pixel = vec4(shade(base, world, n, lit(world + radius * light, n)), color.a);
}`;

// A vertex has its place and its shade. `lift` moves it towards the eye, as a share of the way, to
// settle which of two surfaces in one place is seen.
const MESH_PLACING_SOURCE = `
uniform mat4 view;
uniform vec3 position, eye;
uniform float lift;
out vec3 world, facing;
out float level;
invariant gl_Position;

void place(vec4 at, vec3 n) {
  world = position + at.xyz;
  facing = n;
  level = at.w;
  gl_Position = view * vec4(mix(world, eye, lift), 1);
}`;

const SHEET_PLACING_SHADER = `${MESH_PLACING_SOURCE}
layout(location = 0) in vec4 point;
layout(location = 1) in vec3 normal;
void main() { place(point, normal / max(length(normal), 1e-30)); }`;

// Each segment is an instance: a strip around a prism, which is a pixel wide at least.
const ROD_SIDES = 6;
const ROD_PLACING_SHADER = `${MESH_PLACING_SOURCE}
layout(location = 0) in vec4 start;
layout(location = 1) in vec4 end;
uniform float radius, zoom;

void main() {
  vec4 at = gl_VertexID % 2 == 0 ? end : start;
  vec3 along = normalize(end.xyz - start.xyz + 1e-18);
  vec3 across = normalize(cross(along, abs(along.z) < .9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  float angle = 6.2831853 / ${ROD_SIDES}. * float(gl_VertexID / 2);
  vec3 n = cos(angle) * across + sin(angle) * cross(along, across);
  float least = .6 * (view * vec4(position + at.xyz, 1)).w / zoom;
  place(at + vec4(max(radius, least) * n, 0), n);
}`;

const INK_SHADER = `
uniform vec4 color;
out vec4 pixel;
void main() { pixel = color; }`;

// Either side may face the eye.
const MESH_SHADER = `${SHADOW_SOURCE}${SHADING_SOURCE}
in vec3 world, facing;
in float level;
uniform mat3 ramp;
uniform vec4 color;
uniform float isShaded, isFaceted, relief;
out vec4 pixel;

void main() {
  vec3 facet = normalize(cross(normalize(dFdx(world)), normalize(dFdy(world))));
  vec3 n = isFaceted > 0. || dot(facing, facing) < 1e-6 ? facet : normalize(facing);
  n = dot(n, facet) < 0. ? -n : n;
  float twice = 2. * clamp(level, 0., 1.);
  vec3 base = mix(color.rgb, mix(mix(ramp[0], ramp[1], min(twice, 1.)), ramp[2], max(twice - 1., 0.)), isShaded);
  pixel = vec4(mix(base, shade(base, world, n, lit(world, n)), relief), color.a);
}`;
