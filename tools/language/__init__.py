"""Words, numbers, dates and names as people write them, in English and Arabic. It knows no table and no tool."""
