-- oldest version: 2

-- The file of the same name in ../sqlite says what each table is for.

CREATE TABLE certificates (
  name             TEXT COLLATE "C" PRIMARY KEY,
  version          BIGINT NOT NULL,

  chain            TEXT COLLATE "C" NOT NULL,
  private_key      TEXT COLLATE "C" NOT NULL,
  valid_from       BIGINT NOT NULL,
  valid_until      BIGINT NOT NULL,
  authority        TEXT COLLATE "C" NOT NULL,
  received_at      BIGINT NOT NULL,

  order_url        TEXT COLLATE "C" NOT NULL,
  order_key        TEXT COLLATE "C" NOT NULL,
  token            TEXT COLLATE "C" NOT NULL,
  proof            TEXT COLLATE "C" NOT NULL,
  is_proof_offered BIGINT NOT NULL,
  placed_at        BIGINT NOT NULL,

  refusals         BIGINT NOT NULL,
  outages          BIGINT NOT NULL,
  error            TEXT COLLATE "C" NOT NULL,
  next_at          BIGINT NOT NULL,
  allowed_at       BIGINT NOT NULL
);
CREATE INDEX certificates_by_token ON certificates (token) WHERE token <> '';

-- Only `tinyhop copy` writes to this here.
CREATE TABLE last_backups (
  place   TEXT COLLATE "C" PRIMARY KEY,
  name    TEXT COLLATE "C" NOT NULL,
  size    BIGINT NOT NULL,
  made_at BIGINT NOT NULL,
  error   TEXT COLLATE "C" NOT NULL
);
