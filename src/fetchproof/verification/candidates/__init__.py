"""What a page gives for one field of one record, and with what right each place could be that field's value."""
