"""From a job advert to an interview for that job."""
