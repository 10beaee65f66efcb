/** Tells this relicmesh from any other, in a ledger. The build replaces it with the version and a hash of the source. */
export const BUILD: string = 'unbuilt';
