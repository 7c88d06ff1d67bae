let limit: number | undefined;

/** How many files and sockets this process may have open: `ulimit -n`, or Infinity. */
export function descriptorLimit(): number {
  if (limit === undefined) {
    // The report would otherwise look up a host name for every open socket.
    Object.assign(process.report, { excludeNetwork: true });
    const report = process.report.getReport() as { userLimits?: { open_files?: { soft: number | string } } };
    limit = Number(report.userLimits?.open_files?.soft) || Infinity;
  }
  return limit;
}
