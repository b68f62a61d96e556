export function inActions(): boolean {
  return process.env.GITHUB_ACTIONS === 'true';
}
