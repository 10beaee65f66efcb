// Between the exponent of a Blinn-Phong highlight and the roughness whose highlight is as wide.

export function roughnessOfPower(power: number): number {
  return (2 / (Math.max(0, power) + 2)) ** 0.25;
}

export function powerOfRoughness(roughness: number): number {
  return 2 / roughness ** 4 - 2;
}
