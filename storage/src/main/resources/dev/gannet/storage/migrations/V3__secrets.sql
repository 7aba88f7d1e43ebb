-- Keys that every node of an installation must share.
create table secrets (
  name text primary key,
  value text not null
);
