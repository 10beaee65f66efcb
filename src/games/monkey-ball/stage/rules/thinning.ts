// From a value for every frame to the few keys that straight lines between them need.

/** Whether the frames between two lie on the way from one to the other. */
export type SpanTest = (from: number, to: number) => boolean;

/** For `width` numbers a frame. With `isUnit`, they are a quaternion, which is brought back to length 1 on the way. */
export function staysWithin(values: ArrayLike<number>, width: number, tolerance: number, isUnit = false): SpanTest {
  const between = new Float64Array(width);
  return (from, to) => {
    for (let frame = from + 1; frame < to; frame++) {
      const share = (frame - from) / (to - from);
      let square = 0;
      for (let k = 0; k < width; k++) {
        between[k] = values[from * width + k] * (1 - share) + values[to * width + k] * share;
        square += between[k] * between[k];
      }
      const length = isUnit ? Math.sqrt(square) : 1;
      for (let k = 0; k < width; k++) {
        if (Math.abs(between[k] / length - values[frame * width + k]) > tolerance) return false;
      }
    }
    return true;
  };
}

/** The frames to keep, 0 and `last` among them. Each span is doubled while it fits, and then its end is bisected. */
export function keyFrames(last: number, fits: SpanTest): number[] {
  const frames = [0];
  for (let from = 0; from < last; frames.push(from)) {
    let good = from + 1;
    let bad = Infinity;
    while (good < last && bad - good > 1) {
      const tried = bad === Infinity ? Math.min(last, 2 * good - from) : (good + bad) >> 1;
      if (fits(from, tried)) good = tried;
      else bad = tried;
    }
    from = good;
  }
  return frames;
}
