DROP TABLE last_backups;
DROP TABLE certificates;
