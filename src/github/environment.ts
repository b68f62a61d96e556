export function inActions(): boolean {
  return process.env.GITHUB_ACTIONS === 'true';
}

export function apiUrl(): string {
  return process.env.GITHUB_API_URL?.replace(/\/$/, '') || 'https://api.github.com';
}

/** The host that remotes and gh know the server by. */
export function serverHost(): string {
  return new URL(apiUrl()).hostname.replace(/^api\./, '');
}
