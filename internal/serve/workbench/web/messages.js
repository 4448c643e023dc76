// The network's and the browser's errors, in plain words.

const causes = [
  [/connection refused|actively refused|ERR_CONNECTION_REFUSED/, "nothing answers there. Check the address, and that the site is running."],
  [/no such host|server misbehaving|ERR_NAME_/, "no site of that name was found. Check the spelling, and your connection."],
  [/certificate is not trusted|x509:|ERR_CERT_/, "its certificate is not trusted. Check the address and this computer’s clock, or have the system trust the authority that issued it."],
  [/HTTP response to HTTPS|tls: |ERR_SSL_/, "no secure connection could be made. If the site has none, start its address with http://."],
  [/\bEOF\b|connection reset|ERR_EMPTY_RESPONSE|ERR_CONNECTION_(RESET|CLOSED)/, "it hung up without a whole answer. Try again."],
  [/ERR_UNSAFE_PORT/, "browsers refuse that port. Serve the site on another."],
  [/i\/o timeout|ERR_(CONNECTION_)?TIMED_OUT/, "it did not answer in time. Try again."],
  [/dial tcp|net::ERR_/, "no connection could be made. Check the address, and your network."],
];

// plain rewords the cause in a message about an address that cannot be reached.
export function plain(message) {
  const [, lead, cause] = /^(.*?cannot reach \S+): (.*)$/s.exec(message) ?? [];
  const words = lead && causes.find(([pattern]) => pattern.test(cause))?.[1];
  return words && !/proxy/i.test(cause) ? `${lead}: ${words}` : message;
}
