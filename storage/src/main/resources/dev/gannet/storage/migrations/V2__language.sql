-- A tenant may name its language before it has an index; each generation copies it.
alter table tenants add column language text not null default 'auto';
alter table generations add column language text not null default 'auto';

-- A segment of analyzer 1 is rebuilt from its stored text when it is next opened.
update generations set analyzer = 2 where analyzer = 1;
