// For the little that must outlast what drafts do not: a change of port, or no localStorage.

const YEAR_SECONDS = 365 * 24 * 3600;

/** It holds any JSON. */
export function cookie(name) {
  const start = `halfsaid-${name}=`;
  return {
    get() {
      const found = document.cookie.split("; ").find((each) => each.startsWith(start));
      try {
        return JSON.parse(decodeURIComponent(found.slice(start.length)));
      } catch {
        return null;
      }
    },
    set(value) {
      const text = encodeURIComponent(JSON.stringify(value));
      // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https, which guests lack.
      document.cookie = `${start}${text}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    },
  };
}
