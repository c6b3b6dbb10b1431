// A shot is all that a painter needs for one view at one time.

function themeColors() {
  const style = getComputedStyle(document.documentElement);
  const read = (name) => {
    const hex = style.getPropertyValue(`--${name}`).trim();
    return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
  };
  return Object.fromEntries(["page", "sky", "ground", "ghost", "path"].map((name) => [name, read(name)]));
}

// A plane that faces up has no edge: it is drawn about the target, out to where it fades.
function spreadPlane(placed, eye) {
  const reach = 12 * eye.distance;
  if (placed.axes[2][2] < 0.5) return { ...placed, scale: placed.scale.map((half) => half || reach / 12) };
  const [x, y] = toLocal(placed, eye.target);
  return { ...placed, isGround: true, position: toWorld(placed, [x, y, 0]), middle: [x, y], scale: [reach, reach, 1] };
}

// A scene with no ground gets a grid below it, for the eye to hold on to.
function gridBelow({ low, sides }) {
  const prop = { shape: "plane", isGrid: true, geometry: once("square", square), color: [0, 0, 0, 1] };
  return { prop, position: [0, 0, low[2] - 0.08 * Math.max(...sides)], axes: axesOf([1, 0, 0, 0]) };
}

function composeShot(main, ghosts, time, eye, settings) {
  const isShown = (prop) => (settings.showsColliders ? prop.collides : !prop.isHidden);
  const placed = main
    .place(main.props.filter(isShown), time)
    .map((one) => (one.prop.shape === "plane" ? spreadPlane(one, eye) : one));
  if (!placed.some(({ isGround, prop }) => isGround || prop.shape === "hfield"))
    placed.push(spreadPlane(gridBelow(settings.first.bounds), eye));
  const isOpaque = ({ prop, isGround }) => isGround || settings.showsColliders || prop.color[3] > 0.99;
  const isHaunting = (prop) => isShown(prop) && !prop.isStill && !prop.isMarker && prop.shape !== "plane";
  const path = settings.showsPath ? (main.paths ??= pathsOf(main)) : [];
  return {
    eye,
    solids: placed.filter(isOpaque),
    glasses: placed.filter((one) => !isOpaque(one)),
    ghosts: ghosts.flatMap((motion) => motion.place(motion.props.filter(isHaunting), time)),
    path: path.filter((point) => point.time <= time).map(({ position }) => position),
    light: direction(settings.first.azimuth - 0.75, 1.02),
    cell: settings.first.cell,
    colors: settings.colors,
  };
}
