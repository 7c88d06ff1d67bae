allowBuilds:
  node: true
  # Their install scripts only download or compile optional native parts.
  '@prisma/engines': false
  prisma: false
  cpu-features: false
  ssh2: false
permissions:
  '@copilotkit/aimock':
    skills: false
