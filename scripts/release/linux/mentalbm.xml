<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mentalbm">
    <comment>MentalBM file</comment>
    <icon name="mentalbm"/>
    <glob pattern="*.mbm" weight="60"/>
  </mime-type>
</mime-info>
